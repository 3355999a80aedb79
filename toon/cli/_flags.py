"""The flags once they are parsed. Nothing here loads argparse, which is slow to start."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from toon._options import MAX_EXPANSION
from toon.cli._source import MAX_SIZE

if TYPE_CHECKING:
    import argparse

    from toon._prompt import Request

PREFIX = "toon_"  # Of these flags' attributes, which must not be taken for a tool's own.


class _Unset(SimpleNamespace):
    def __getattr__(self, flag: str) -> None:
        return None


def bare_flags(words: list[str]) -> Any:
    """Return the converter's flags if the words are at most a file and -d, or else None."""
    files = [word for word in words if word not in ("-d", "--decode")]
    if len(files) > 1 or any(file.startswith("-") for file in files):
        return None
    return _Unset(
        file=files[0] if files else None,
        decode=files != words,
        max_size=MAX_SIZE,
        max_expansion=MAX_EXPANSION,
    )


def request_from(
    args: "argparse.Namespace", default_fields: str | Iterable[str] | None = None
) -> "Request | None":
    """Return the part that the flags ask for, or None if they ask for the whole."""
    flag = vars(args).get
    given: dict[str, Any] = {"path": flag(PREFIX + "path")}
    if not flag("full"):
        for name in ("where", "find", "offset", "digits", "shorten", "digest"):
            given[name] = flag(PREFIX + name)
        for name in ("count_by", "totals", "sort", "exclude"):
            given[name] = ",".join(flag(PREFIX + name) or ())
        for name in ("limit", "omit_empty", "max_tokens"):
            given[name] = flag(name)
        given["fields"] = flag("fields") or (None if flag(PREFIX + "outline") else default_fields)
    if not any(given.values()) and given.get("limit") is None:
        return None
    from toon._prompt import checked_request

    request = checked_request(**given)
    return request._replace(fields_may_be_absent=bool(request.fields) and not flag("fields"))
