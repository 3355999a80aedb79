"""An estimate of cl100k_base tokens that needs no vocabulary.

Text is cut much as a BPE pre-tokenizer cuts it, and each piece is priced at the average for
its kind and length. docs/tokens.md gives the measured error.
"""

import re
from bisect import bisect
from collections import Counter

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

# Tokens for one character, from each code point up to the next in the table.
_STARTS, _PRICES = zip(
    (0x0080, 1.0),  # Latin with accents, Greek
    (0x0400, 0.52),  # Cyrillic
    (0x0530, 1.1),  # Hebrew, Arabic, Indic scripts, Thai
    (0x1000, 2.0),
    (0x1E00, 1.1),  # Vietnamese, typographic punctuation
    (0x2100, 2.0),  # Symbols, and the older emoji
    (0x3000, 1.0),  # Kana
    (0x3400, 1.14),  # Han, Hangul
    (0xD800, 1.1),  # Variation selectors, full-width forms
    (0x10000, 2.7),  # Emoji
    strict=True,
)
# A sign before a word adds a token only when the vocabulary has not merged the two.
_SIGN_PRICES = {"": 0, " ": 0, "_": 0.15, ".": 0.15, "/": 0.3, "|": 1}
_WINDOW = 1 << 18  # Characters cut at a time, to bound the list of pieces.


def estimate_tokens(text: str) -> int:
    pieces: Counter[str] = Counter()
    for start in range(0, len(text), _WINDOW):
        pieces.update(_PIECES(text, start, start + _WINDOW))
    total = sum([_price(piece) * times for piece, times in pieces.items()])
    return max(1, round(total)) if text else 0


def _price(piece: str) -> float:
    last = piece[-1]
    if not last.isascii():
        price: float = _PRICES[bisect(_STARTS, ord(last)) - 1]
        return price * 0.8 if price > 2 and piece[0] == " " else price  # Emoji follow a space.
    if last.isalpha():
        return _word_price(piece)
    if last.isdigit():
        return 1
    signs = piece.strip()
    if len(set(signs)) == 1:  # Runs of one sign have tokens of their own.
        return 1 + (len(signs) - 1) // 2 * 0.3
    return max(1, 0.45 * len(signs) - 0.6)


def _word_price(piece: str) -> float:
    sign, word = ("", piece) if piece[0].isalpha() else (piece[0], piece[1:])
    if word.islower():
        price = 1 + (0.02 if sign == " " else 0.06) * max(0, len(word) - 4)
    elif word.isupper():
        price = 1 + (0.25 if sign == " " else 0.4) * max(0, len(word) - 2)
    else:  # Names are rarer than words.
        price = 1 + 0.16 * max(0, len(word) - 3)
    price += 0.3 * max(0, len(word) - 13)  # Few real words are this long.
    return price + _SIGN_PRICES.get(sign, 0.6)
