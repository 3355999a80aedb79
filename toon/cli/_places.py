"""Where config is looked for."""

import os
import re


def format_variable(app: str) -> str:
    return re.sub(r"\W", "_", app).upper() + "_FORMAT"


def config_files(app: str) -> list[str]:
    """Return the files that exist, in order of rank."""
    return [*filter(os.path.isfile, [project_file(app), global_file(app)])]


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
