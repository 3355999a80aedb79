"""Packing: marks on names that let ragged data form tables. spec/ defines them."""

from toon._packing.legend import write_legend
from toon._packing.marks import SIGILS, SWITCH, Mark, looks_marked
from toon._packing.packer import pack
from toon._packing.plan import EMPTY, Column, Grid, Json
from toon._packing.plan_writer import PlanWriter
from toon._packing.signs import looks_packed
from toon._packing.small import pack_for_small_reader
from toon._packing.unpacker import Unpacker

__all__ = [
    "EMPTY",
    "SIGILS",
    "SWITCH",
    "Column",
    "Grid",
    "Json",
    "Mark",
    "PlanWriter",
    "Unpacker",
    "looks_marked",
    "looks_packed",
    "pack",
    "pack_for_small_reader",
    "write_legend",
]
