"""A quick look for the marks of packed text, which spares plain text the loading of the packer."""

import re

_MARKED_KEY = re.compile(r'\*[" ]*+: (?:[\[{]|dense )').search
_MARKED_FIELD = re.compile(r"\]\{(?:[^\n*?=\]]++|\](?!\{))*+[*?=]").search


def may_be_packed(text: str) -> bool:
    """False is certain. Only `looks_packed` can tell a mark from the same signs in a string."""
    return bool(("*" in text and _MARKED_KEY(text)) or ("{" in text and _MARKED_FIELD(text)))
