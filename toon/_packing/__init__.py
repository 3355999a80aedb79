"""Packing: marks on names that let ragged data form tables. spec/packing.md defines them."""

from toon._packing.packer import Packer
from toon._packing.signs import looks_packed
from toon._packing.unpacker import Unpacker

__all__ = ["Packer", "Unpacker", "looks_packed"]
