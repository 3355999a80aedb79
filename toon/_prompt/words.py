"""What a field's name says about it. A name may rank a field or a fact, and never changes one."""

import re
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    NAME = auto()
    MESSAGE = auto()
    STATE = auto()
    KIND = auto()
    ID = auto()
    TIME = auto()
    AMOUNT = auto()
    PERSON = auto()
    PAGING = auto()
    NOISE = auto()
    OTHER = auto()


_WORDS = {
    Role.NAME: "name title subject summary headline label login username filename path key"
    " hostname email slug identifier",
    Role.MESSAGE: "message msg text description comment content body note detail",
    Role.STATE: "status state phase reason conclusion result outcome error failure exception health"
    " healthy ready severity level priority failed success ok active available condition",
    Role.KIND: "type kind code action event category class version branch ref region zone"
    " namespace method role tag image runtime engine rule currency",
    Role.ID: "id number iid sku",
    Role.TIME: "at time timestamp date ts created updated modified",
    Role.AMOUNT: "count total amount price cost size duration score quantity value line row"
    " replica balance",
    Role.PERSON: "user author owner assignee creator sender customer artist",
    Role.PAGING: "cursor next more page token continue after before offset truncated",
    Role.NOISE: "url uri href link self hash digest etag checksum uid uuid guid arn color colour"
    " icon avatar thumbnail signature fingerprint",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_FAULTS = ("error", "err", "failure", "failed", "exception", "fault")
_WELL = ("ready", "healthy", "ok", "success", "successful", "passed", "available", "reachable")
_SPLIT = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+").findall

sounds_bad = re.compile(
    r"(?i)fail|err(?:or|\b)|fatal|crash|back.?off|exception|time.?out|timed|denied|refused|reject"
    r"|abort|alert|alarm|kill|evict|critical|warn|degrad|impair|invalid|broken|stuck|unreach|rollback|\bdown\b"
    r"|\b(?:un|not.?)(?:health|avail|ready|schedul|known|bound|paid)|expired|overdue|\bdead\b"
).search


@lru_cache(maxsize=4096)
def words_in(key: str) -> tuple[str, ...]:
    return tuple(map(str.lower, _SPLIT(key)))


def means_well(key: str) -> bool:
    """Tell the name of a flag that is false where something is wrong."""
    return words_in(key)[-1:] in [(word,) for word in _WELL]


def names_a_fault(key: str) -> bool:
    """Tell a name such as `lastError` or `errorMessage`, but not `failureThreshold`."""
    words = words_in(key)
    if len(words) > 1 and words[-1] in ("message", "reason", "code", "description", "count"):
        words = words[:-1]
    return bool(words) and words[-1].removesuffix("s") in _FAULTS


@lru_cache(maxsize=4096)
def role_of(key: str) -> Role:
    """The last word decides, as in `user_id`. Otherwise any may, as in `dateCreated`."""
    if key == "address":  # Alone it names a resource. An `ipAddress` is one more detail.
        return Role.NAME
    for at, word in enumerate(reversed(words_in(key))):
        role = _ROLES.get(word) or _ROLES.get(word.removesuffix("s"))
        role = role or _ROLES.get(word.removesuffix("es"))
        if role and (not at or role in (Role.STATE, Role.TIME, Role.AMOUNT, Role.NOISE)):
            return role
    return Role.OTHER
