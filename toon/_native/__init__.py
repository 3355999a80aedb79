"""The optional accelerator. Each of its functions may decline, and Python then does the work.

`speedups` exists only where ACCELERATED is true.
"""

import os

ACCELERATED = os.environ.get("TOON_PURE", "") in ("", "0")
if ACCELERATED:
    try:
        from toon._native import _speedups

        speedups = _speedups
    except ImportError:
        ACCELERATED = False
