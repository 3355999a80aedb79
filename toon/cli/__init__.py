"""Output options for any argparse tool: formats, fields, limits, budgets, config and quiet."""

from toon.cli._arguments import add_output_arguments
from toon.cli._config import resolve_format
from toon.cli._emit import emit

__all__ = ["add_output_arguments", "emit", "resolve_format"]
