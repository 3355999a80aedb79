"""Output options for any argparse tool: formats, fields, limits, budgets, config and quiet."""

import typing as _typing

__all__ = ["add_output_arguments", "emit", "resolve_format"]

# Loaded on first use: every run of the command passes through here, and few need them.
_LAZY = {"add_output_arguments": "_arguments", "emit": "_emit", "resolve_format": "_config"}

if _typing.TYPE_CHECKING:
    from toon.cli._arguments import add_output_arguments
    from toon.cli._config import resolve_format
    from toon.cli._emit import emit
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _LAZY:
            raise AttributeError(f"module 'toon.cli' has no attribute {name!r}")
        return getattr(import_module(f"toon.cli.{_LAZY[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})
