"""Packing: marks on names that let ragged data form tables. spec/packing.md defines them."""
