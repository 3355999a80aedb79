"""Settings, each from the first of: a flag, the environment, the project, the user, a default."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._formats import Format, check_format
from toon._json import is_deeper
from toon._options import MAX_DEPTH, TOO_DEEP, delimiter_character
from toon.cli._console import UsageError
from toon.cli._source import decoded


def _check_tokenizer(name: str) -> None:
    from toon._prompt import ESTIMATE, encoding_name

    if name != ESTIMATE:
        encoding_name(name)


CHECKS: dict[str, Callable[[str], object]] = {
    "format": check_format,
    "delimiter": delimiter_character,
    "tokenizer": _check_tokenizer,
}
_DROPS_DATA = ("fields", "limit", "omit_empty", "max_tokens")
_ONLY_FLAGS = (
    "path",
    "where",
    "find",
    "count_by",
    "totals",
    "sort",
    "offset",
    "exclude",
    "digest",
    "reader",
)


class Setting(NamedTuple):
    value: Any
    source: str


def resolve_format(flag: str | None = None, *, app: str = "toon", default: str = "json") -> Format:
    """Return the format from `flag`, APP_FORMAT, the project's config, the user's, or `default`.

    >>> resolve_format("jsonl")
    'jsonl'
    """
    format: Format = checked("format", Config(app).find("format", flag, default))
    return format


def checked(key: str, setting: Setting) -> Any:
    try:
        if not isinstance(setting.value, str | None):
            raise ToonError(f"output.{key} must be a string, not {setting.value!r}")
        if setting.value is not None:
            CHECKS[key](setting.value)
    except ToonError as error:
        raise UsageError(f"{setting.source}: {error}") from None
    return setting.value


class Config:
    def __init__(self, app: str) -> None:
        self.app = app
        self.variable = re.sub(r"\W", "_", app).upper() + "_FORMAT"

    def find(self, key: str, flag: str | None, default: str | None) -> Setting:
        """Return a setting unchecked. The files are read only if it comes to them."""
        if flag is not None:
            return Setting(flag, f"--{key}")
        if key == "format" and (value := os.environ.get(self.variable, "").strip()):
            return Setting(value, self.variable)
        for path, data in self.files.items():
            if key in data["output"]:
                return Setting(data["output"][key], path)
        return Setting(default, "default")

    @cached_property
    def files(self) -> dict[str, dict[str, Any]]:
        ranked = project_file(self.app), global_file(self.app)
        return {path: read_settings(path) for path in ranked if os.path.isfile(path)}

    def likely_mistakes(self) -> Iterator[str]:
        """A file may hold an app's own settings, so only near misses are reported."""
        from difflib import get_close_matches

        for path, data in self.files.items():
            for key in data["output"].keys() - CHECKS:
                if key.replace("-", "_") in _ONLY_FLAGS:
                    yield f"{path}: output.{key} has no effect; pass --{key.replace('_', '-')}"
                for near in get_close_matches(key, CHECKS, 1, 0.8):
                    yield f"{path}: output.{key} has no effect; did you mean output.{near}?"
            for key in data.keys() - {"output"}:
                if key in CHECKS or get_close_matches(key, ["output"], 1, 0.8):
                    yield f"{path}: {key} has no effect; settings go under [output]"


def project_file(app: str) -> str:
    """Return the nearest file upward, or where a new one would go."""
    name = os.path.join(f".{app}", "config.toml")
    try:
        here = folder = os.getcwd()
    except FileNotFoundError:
        return name
    while not os.path.isfile(os.path.join(folder, name)):
        if folder == os.path.dirname(folder):
            return os.path.join(here, name)
        folder = os.path.dirname(folder)
    return os.path.join(folder, name)


def global_file(app: str) -> str:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.join(folder, app, "config.toml")


def read_config(path: str) -> tuple[str, dict[str, Any]]:
    """Return a config file's text and its data."""
    import tomllib

    try:
        with open(path, "rb") as file:
            text = "".join(decoded(file.read()))
        data = tomllib.loads(text, parse_float=str)
        if is_deeper(data, MAX_DEPTH):
            raise ToonError(TOO_DEEP)
    except RecursionError:
        raise UsageError(f"{path}: {TOO_DEEP}") from None
    except (tomllib.TOMLDecodeError, ToonError) as error:
        raise UsageError(f"{path}: {error}") from None
    if not isinstance(data.get("output", {}), dict):
        raise UsageError(f'{path}: output must be a table, as in [output] format = "toon"')
    return text, data


def read_settings(path: str) -> dict[str, Any]:
    """Return a config file's data, with an output table that drops no data."""
    data = read_config(path)[1]
    for key in data.setdefault("output", {}):
        if key.replace("-", "_") in _DROPS_DATA:
            raise UsageError(
                f"{path}: output.{key} would drop data unseen, so config cannot set it;"
                f" remove it, and pass --{key.replace('_', '-')}"
            )
    return data
