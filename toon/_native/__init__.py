"""The optional accelerator, and the one place that decides whether it is used.

Each function may decline, and Python then does the work. Without the accelerator each always
does, so a caller never asks which path it is on. _speedups.pyi says what each takes and gives.
"""

import os
import sys
from typing import TYPE_CHECKING

# What each function answers when it declines.
_DECLINES = {
    "convert_members": None,
    "count_keys": None,
    "count_loose": None,
    "decode": NotImplemented,
    "decode_cells": None,
    "decode_item": None,
    "decode_json": None,
    "encode": None,
    "encode_cells": None,
    "encode_elements": None,
    "encode_json": None,
    "encode_marked": None,
    "exact_reader": None,
    "is_plain": None,
    "iso_times": None,
    "price_text": None,
    "row_reader": None,
    "survey": None,
    "tally": None,
}

if TYPE_CHECKING:
    from toon._native._speedups import *  # noqa: F403


def plain_form(kind: type) -> str | None:
    """The `form_of` for plain data, whose only type beyond JSON's own is Decimal."""
    return "decimal" if kind is getattr(sys.modules.get("decimal"), "Decimal", None) else None


def use(wanted: bool) -> bool:
    """Bind the functions to C or to their declines, and tell whether it is C."""
    try:
        speedups = __import__("_speedups", globals(), level=1) if wanted else None
    except ImportError:
        speedups = None
    for name, answer in _DECLINES.items():
        globals()[name] = getattr(speedups, name) if speedups else lambda *_, it=answer: it
    return bool(speedups)


ACCELERATED = use(os.environ.get("TOON_PURE", "") in ("", "0"))
