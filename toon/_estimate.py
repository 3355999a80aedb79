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
    rf"| ?[{_PUNCTUATION}]++[\r\n]{{0,4}}"
    r"| ?[^\x00-\x7f]"
    r"|[ \t\r\n]*[\r\n]|[ \t]+(?![^ \t])"
    r"|.",
    re.DOTALL,
).findall
# Text is cut a window at a time, to bound the list of pieces. A window ends where a piece does.
_WINDOWS = re.compile(r"(?s).{1,262144}[\x00-/:-@\[-`{-\x7f]*+(?:[0-9A-Za-z]++|.)?").finditer

# Scripts with no price of their own get the most they can cost, a token a byte, and half a space.
_TWO_BYTES, _THREE_BYTES, _FOUR_BYTES = 250, 350, 450
# The price of one character, from each code point up to the next in the table. The letters that
# set a rarer language apart also pay for its other letters, which merge less.
_STARTS, _PRICES = zip(
    (0x0080, 100),  # Latin-1
    (0x0100, 160),  # Latin of Europe and Turkey
    (0x0180, 210),  # Rarer Latin, and combining accents
    (0x03AC, 102),  # Greek small letters
    (0x03D0, 350),  # Letters of Ukrainian, Serbian and others, as capitals
    (0x0410, 100),  # Russian capitals
    (0x0430, 52),  # Russian small letters
    (0x0450, 290),  # Letters of Ukrainian, Serbian and others
    (0x0460, 400),  # Letters of Kazakh, Mongolian and others
    (0x0530, 212),  # Armenian
    (0x05D0, 120),  # Hebrew
    (0x05F0, 200),  # Arabic punctuation
    (0x0620, 85),  # Arabic
    (0x0653, 160),  # Letters of Persian, Urdu and others
    (0x0700, _TWO_BYTES),
    (0x0800, _THREE_BYTES),
    (0x0900, 120),  # Devanagari
    (0x0980, 145),  # Bengali
    (0x0A00, 200),  # Gurmukhi, Gujarati
    (0x0B00, 296),  # Odia
    (0x0B80, 155),  # Tamil
    (0x0C00, 200),  # Telugu, Kannada
    (0x0D00, 180),  # Malayalam
    (0x0D80, 212),  # Sinhala
    (0x0E00, 98),  # Thai
    (0x0E80, 210),  # Lao, Tibetan, Myanmar, Georgian
    (0x1100, _THREE_BYTES),
    (0x1200, 298),  # Ethiopic
    (0x13A0, _THREE_BYTES),
    (0x1780, 168),  # Khmer
    (0x1800, _THREE_BYTES),
    (0x1EA0, 90),  # Vietnamese
    (0x1F00, _THREE_BYTES),
    (0x2000, 200),  # Fine spaces, and the joiner of emoji
    (0x2010, 110),  # Dashes and quotes
    (0x2028, 200),  # Symbols cost two tokens in the blocks that the vocabulary knows
    (0x20C0, 300),  # Keycaps
    (0x2100, 200),  # Arrows and mathematics
    (0x2280, 300),  # Clocks and technical signs
    (0x2500, 200),  # Boxes, shapes and weather
    (0x2680, 300),  # Warning signs
    (0x2700, 200),  # Ticks and crosses
    (0x27C0, 300),
    (0x2C00, _THREE_BYTES),
    (0x3000, 100),  # Kana
    (0x3100, _THREE_BYTES),
    (0x4E00, 137),  # Han
    (0xA000, _THREE_BYTES),
    (0xAC00, 123),  # Hangul
    (0xD7B0, _THREE_BYTES),
    (0xFE00, 110),  # Variation selectors
    (0xFE10, _THREE_BYTES),
    (0xFF00, 110),  # Full-width punctuation
    (0xFF21, 210),  # Full-width letters, half-width kana
    (0x10000, _FOUR_BYTES),
    (0x1F000, 300),  # Emoji
    (0x1F480, 200),  # Hearts
    (0x1F4C0, 300),
    (0x1F600, 200),  # Faces
    (0x1F640, 300),
    (0x1FB00, _FOUR_BYTES),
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
# The vocabulary holds English words whole, and those of other languages in pieces.
_UNLIKE_ENGLISH = re.compile(r"[jkz]|[aiou]\Z").search


def usable_share(budget: int) -> float:
    """Return how much of a budget a page by estimate may use. Errors cancel out in a long one."""
    return max(0.8, 0.91 - 55 / budget)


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
        return price
    if last.isalpha():
        return _word_price("", piece) if piece[0].isalpha() else _word_price(piece[0], piece[1:])
    if not (signs := piece.strip(" \t\r\n")):
        return _space_price(piece)
    return 100 if last.isdigit() or len(signs) < 2 else _signs_price(signs)


def _space_price(run: str) -> int:
    """A token holds up to 128 spaces, 32 line feeds, 16 tabs or 4 CRLFs, and little of a mix."""
    pairs = run.count("\r\n")
    parts = run.count(" ") + 4 * run.count("\n") + 8 * run.count("\t") + 28 * pairs
    parts += 128 * (run.count("\r") - pairs)
    parts += 64 * sum([a != b and b in " \t" for a, b in pairwise(run)])
    return 100 * ((parts + 127) // 128)


def _word_price(sign: str, word: str) -> int:
    size, is_prose = len(word), sign == " "
    rare = sum([b not in _FOLLOWERS[ord(a) - ord("a")] for a, b in pairwise(word.lower())])
    price = 100 + _SIGN_PRICES.get(sign, 75) + 27 * max(0, size - 12)  # Few words are this long.
    if word.istitle():  # In prose, a cell or a path it is a name; elsewhere, part of camelCase.
        is_name = sign in (" ", ",", "|", "-", "/")
        return price + 65 * rare + (14 if is_name else 3) * max(0, size - 3)
    price += (60 if size > 2 else 20) * rare
    if is_prose:
        return price + (35 * max(0, size - 3) if _UNLIKE_ENGLISH(word) else 0)
    return price + (5 * max(0, size - 4) if word.islower() else 22 * max(0, size - 2))


def _signs_price(signs: str) -> int:
    size = len(signs)
    changes = sum([a != b for a, b in pairwise(signs)])
    if not changes:  # Rules have tokens of their own, and empty cells and brackets have few.
        return 100 + (4 if signs[0] in "#%*+-./=_~" else 39) * (size - 2)
    if not signs.strip('"{}[]:,'):  # The vocabulary knows the joints of JSON.
        return 100 + 19 * max(0, size - 3) + 60 * max(0, size - 5)
    bars = sum([(a == "|") != (b == "|") for a, b in pairwise(signs)])
    return 100 + 36 * (changes - 1) + 24 * (size - 1 - changes) + 42 * bars
