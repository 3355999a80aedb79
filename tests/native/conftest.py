import os

import pytest

import toon
from tests.support import require


@pytest.fixture(autouse=True)
def accelerator():
    if os.environ.get("TOON_PURE"):
        pytest.skip("TOON_PURE turns the accelerator off")
    require(toon.ACCELERATED, "needs the accelerator: install with a C compiler")
