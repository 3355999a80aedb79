"""An estimate of cl100k_base tokens that needs no vocabulary.

Text is cut much as a BPE pre-tokenizer cuts it, and each piece is priced at the average for
its kind and length. Prices are in hundredths of a token, so that estimate.c gets the same sum.
docs/tokens.md gives the measured error.
"""

import re
from bisect import bisect
from collections import Counter
from itertools import pairwise

from toon import _native

_PUNCTUATION = r"!-/:-@\[-`{-~"
_PIECES = re.compile(
    rf"[ \t{_PUNCTUATION}]?(?:[A-Z]?[a-z]++|[A-Z]+(?![a-z]))"  # A word, and one sign before it.
    r"|[0-9]{1,3}"
    rf"| ?[{_PUNCTUATION}]++\n*"
    r"| ?[^\x00-\x7f]"
    r"|[ \t\r]{0,32}\n++|[ \t]{1,32}(?![^ \t])"
    r"|.",
    re.DOTALL,
).findall
# Text is cut a window at a time, to bound the list of pieces. A window ends where a piece does.
_WINDOWS = re.compile(r"(?s).{1,262144}[\x00-/:-@\[-`{-\x7f]*+(?:[0-9A-Za-z]++|.)?").finditer

# The price of one character, from each code point up to the next in the table.
_STARTS, _PRICES = zip(
    (0x0080, 100),  # Latin with accents, Greek
    (0x0400, 52),  # Cyrillic
    (0x0530, 110),  # Hebrew, Arabic, Indic scripts, Thai
    (0x1000, 200),
    (0x1E00, 110),  # Vietnamese, typographic punctuation
    (0x2100, 200),  # Symbols, and the older emoji
    (0x3000, 100),  # Kana
    (0x3400, 114),  # Han, Hangul
    (0xD800, 110),  # Variation selectors, full-width forms
    (0x10000, 270),  # Emoji
    strict=True,
)
# A sign before a word adds a token only when the vocabulary has not merged the two.
_SIGN_PRICES = {"": 0, " ": 0, "_": 0, ".": 0, "/": 20, "-": 20, "|": 100}
# For each of a to z, the letters that often follow it. Other pairs tend to split a token, which
# is what makes hashes and base64 dearer than words.
_FOLLOWERS = (  # noqa: SIM905
    "bcdfgiklmnprstuvwy aeilorsu acehiklortuy adeilorsu abcdefgilmnopqrstuvwxy aefiloru aehilnorsu"
    " aeiortu abcdefglmnoprstvz eos eis adeilostuy abeimopsu acdefgiknostuv abcdfgiklmnoprstuvw"
    " aehiloprstu u acdegiklmnorstuvy acehiklmopstuy acehiloprstuy abcdegilmnprst aeio aeinow pt"
    " ps e"
).split()


def estimate_tokens(text: str) -> int:
    return max(1, (price_text(text) + 50) // 100) if text else 0


def price_text(text: str) -> int:
    """Estimate in hundredths of a token, for sums over many short texts."""
    if (price := _native.price_text(text)) is not None:
        return price
    pieces: Counter[str] = Counter()
    for window in _WINDOWS(text):
        pieces.update(_PIECES(text, *window.span()))
    return sum([_price(piece) * times for piece, times in pieces.items()])


def _price(piece: str) -> int:
    last = piece[-1]
    if not last.isascii():
        price: int = _PRICES[bisect(_STARTS, ord(last)) - 1]
        return 216 if price > 200 and piece[0] == " " else price  # Emoji follow a space.
    if last.isalpha():
        return _word_price("", piece) if piece[0].isalpha() else _word_price(piece[0], piece[1:])
    signs = piece.strip()
    return 100 if last.isdigit() or len(signs) < 2 else _signs_price(signs)


def _word_price(sign: str, word: str) -> int:
    size, is_prose = len(word), sign == " "
    rare = sum([b not in _FOLLOWERS[ord(a) - ord("a")] for a, b in pairwise(word.lower())])
    price = 100 + _SIGN_PRICES.get(sign, 75) + 27 * max(0, size - 12)  # Few words are this long.
    if word.istitle():  # In prose it is a name, and elsewhere more often part of camelCase.
        return price + 65 * rare + (14 if is_prose else 3) * max(0, size - 3)
    price += (60 if size > 2 else 20) * rare
    if is_prose:
        return price
    return price + (5 * max(0, size - 4) if word.islower() else 22 * max(0, size - 2))


def _signs_price(signs: str) -> int:
    size = len(signs)
    changes = sum([a != b for a, b in pairwise(signs)])
    if not changes:  # Rules have tokens of their own, and empty cells have few.
        return 100 + (39 if signs[0] in ",|" else 4) * (size - 2)
    if not signs.strip('"{}[]:,'):  # The vocabulary knows the joints of JSON.
        return 100 + 19 * max(0, size - 3) + 60 * max(0, size - 5)
    bars = sum([(a == "|") != (b == "|") for a, b in pairwise(signs)])
    return 100 + 36 * (changes - 1) + 24 * (size - 1 - changes) + 42 * bars
