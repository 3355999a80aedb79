"""Builds the accelerator where there is a C compiler. All else is in pyproject.toml."""

import sys
from glob import glob

from setuptools import Extension, setup

setup(
    ext_modules=[
        Extension(
            "toon._native._speedups",
            sources=sorted(glob("toon/_native/*.c")),
            depends=sorted(glob("toon/_native/*.h")),
            extra_compile_args=[] if sys.platform == "win32" else ["-fvisibility=hidden"],
            optional=True,
        )
    ]
)
