"""Counting tokens: by the estimate, by a tiktoken vocabulary, or by the caller's function."""

import operator
from collections.abc import Callable, Sized
from functools import cache, partial
from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple, Protocol, TypeAlias

from toon._errors import ToonError, missing_package
from toon._estimate import estimate_tokens, usable_share


class Encoding(Protocol):
    """What we use of a tiktoken Encoding."""

    def encode_ordinary(self, text: str, /) -> Sized: ...


Tokenizer: TypeAlias = str | Callable[[str], int] | Encoding | None
ESTIMATE = "estimate"
_RUN = 1 << 16  # A text with no run of whitespace this long is counted whole.
_PATIENCE = 15  # Seconds. tiktoken downloads with no timeout, and a firewall may never answer.


class TokenCounter(NamedTuple):
    count: Callable[[str], int]
    name: str

    @property
    def is_estimate(self) -> bool:
        return self.count is estimate_tokens

    def within(self, budget: int | None) -> Callable[[str], int]:
        """Return what counts against a budget. An estimate may be low, so it keeps a margin."""
        if not (self.is_estimate and budget):
            return self.count
        share = usable_share(budget)
        return lambda text: ceil(self.count(text) / share)

    def describe(self, tokens: int) -> str:
        if self.is_estimate:
            return f"about {tokens:,} tokens (estimate)"
        return f"{tokens:,} tokens ({self.name})"


def count_tokens(text: str, tokenizer: Tokenizer = None) -> int:
    """Count with a tiktoken encoding or model name, or with a function; None gives an estimate.

    >>> count_tokens("one two three", lambda text: len(text.split()))
    3
    """
    if not isinstance(text, str):
        raise TypeError(f"count_tokens takes a str, not {type(text).__name__}; encode it first")
    return counter_for(tokenizer).count(text)


def counter_for(tokenizer: Tokenizer) -> TokenCounter:
    if tokenizer is None or tokenizer == ESTIMATE:
        return TokenCounter(estimate_tokens, ESTIMATE)
    encoding: Any = _load(encoding_name(tokenizer)) if isinstance(tokenizer, str) else tokenizer
    if hasattr(encoding, "encode_ordinary"):  # It takes <|endoftext|> for text.
        return TokenCounter(partial(_count, encoding), encoding.name)
    if not callable(tokenizer):
        raise ToonError(
            "tokenizer must be a tiktoken name or a function from text to a count,"
            f" not {type(tokenizer).__name__}"
        )
    name = getattr(tokenizer, "__name__", "")
    return TokenCounter(partial(_call, tokenizer), name if name.isidentifier() else "custom")


def _count(encoding: Encoding, text: str) -> int:
    """tiktoken's patterns overflow their stack on a million spaces, so such a run is cut up."""
    cuts = [at for at in range(_RUN, len(text), _RUN) if text[at - _RUN : at].isspace()]
    spans = pairwise([0, *cuts, len(text)])
    return sum([len(encoding.encode_ordinary(text[start:end])) for start, end in spans])


def _call(tokenizer: Callable[[str], int], text: str) -> int:
    count = tokenizer(text)
    try:
        return operator.index(count)
    except TypeError:
        raise ToonError(
            f"the tokenizer returned a {type(count).__name__}, not a count; wrap it, as in"
            " lambda text: len(encode(text))"
        ) from None


def encoding_name(name: str) -> str:
    """Return the tiktoken encoding that a name stands for, without loading it."""
    try:
        import tiktoken
    except ImportError:
        raise missing_package("tiktoken", f"counting tokens with {name!r}", "tokens") from None
    try:
        return tiktoken.encoding_name_for_model(name)
    except KeyError:
        known = tiktoken.list_encoding_names()
    if name in known:
        return name
    raise ToonError(
        f"unknown tokenizer {name!r}; use a model that tiktoken knows, or one of"
        f" {', '.join(known)}, {ESTIMATE}"
    )


@cache
def _load(name: str) -> Any:
    from threading import Thread

    import tiktoken

    outcome: list[Any] = []

    def load() -> None:
        try:
            outcome.append(tiktoken.get_encoding(name))
        except Exception as error:
            outcome.append(error)

    thread = Thread(target=load, daemon=True)
    thread.start()
    thread.join(_PATIENCE)
    result = outcome[0] if outcome else TimeoutError()
    if isinstance(result, Exception):
        raise ToonError(
            f"cannot load the {name} vocabulary ({type(result).__name__}); tiktoken downloads it"
            " on first use, so go online or set TIKTOKEN_CACHE_DIR to a folder that holds it"
        ) from result
    return result
