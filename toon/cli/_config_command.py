"""toon config: show or set the settings."""

import argparse
import os

from toon._prompt import ESTIMATE
from toon.cli._config import (
    CHECKS,
    Config,
    Setting,
    checked,
    global_file,
    project_file,
    read_settings,
)
from toon.cli._config_edit import set_value
from toon.cli._console import Console, Level
from toon.cli._files import output_to

_DEFAULTS = {"format": "toon", "delimiter": "comma", "tokenizer": ESTIMATE}


def run_config(argv: list[str]) -> None:
    keys = [f"output.{key}" for key in CHECKS]
    parser = argparse.ArgumentParser(
        prog="toon config",
        description="With no KEY, show each setting and its source. With a VALUE, set it in the"
        " nearest .toon/config.toml, or in a new one here.",
    )
    parser.add_argument("key", nargs="?", choices=keys, metavar="KEY", help=", ".join(keys))
    parser.add_argument("value", nargs="?", metavar="VALUE")
    parser.add_argument(
        "--global", dest="is_global", action="store_true", help="use only your own file"
    )
    args = parser.parse_intermixed_args(argv)
    console, config = Console("toon", args), Config("toon")
    key = args.key and args.key.removeprefix("output.")
    with console.exit_on_failure():
        if args.value is not None:
            checked(key, Setting(args.value, args.key))
            path = global_file("toon") if args.is_global else project_file("toon")
            set_value(path, key, args.value)
            console.say(Level.NORMAL, f"set {args.key} in {path}")
            return
        for mistake in [] if key else config.likely_mistakes():
            console.show(f"toon: {mistake}")
        with output_to(None) as write:
            for name in [key] if key else CHECKS:
                setting = _current(config, name, args.is_global)
                value = checked(name, setting)
                line = value if key else f"output.{name} = {value}  ({setting.source})"
                write(os.fsencode(line + "\n"))


def _current(config: Config, key: str, is_global: bool) -> Setting:
    if not is_global:
        return config.find(key, None, _DEFAULTS[key])
    path = global_file("toon")
    table = read_settings(path)["output"] if os.path.isfile(path) else {}
    return Setting(table[key], path) if key in table else Setting(_DEFAULTS[key], "default")
