"""Any legal depth fits a thread with a 128 KiB stack. A crash ends the process that has it."""

import pytest

from tests.support import package, python
from tests.values import small_stack


@pytest.mark.parametrize("shape", small_stack.WRAPS)
def test_no_function_overflows_a_small_stack(shape):
    if "model" in shape:
        package("pydantic")
    result = python(small_stack.__file__, shape)
    assert (result.stdout.splitlines()[-1], result.returncode) == (b"done", 0), result.stderr
