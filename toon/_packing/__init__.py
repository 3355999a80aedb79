"""Packing: marks on names that let ragged data form tables. spec/ defines them."""

from toon._packing.packer import pack
from toon._packing.signs import looks_packed
from toon._packing.unpacker import Unpacker

__all__ = ["Unpacker", "looks_packed", "pack"]
