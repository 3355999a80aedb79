"""toon mcp: a relay for the stdio transport that makes a server's tool results cheaper."""

from toon.cli._mcp.command import run_mcp

__all__ = ["run_mcp"]
