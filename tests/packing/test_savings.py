"""What packed and dense text cost on real files, by a real tokenizer."""

from functools import cache
from statistics import geometric_mean

import pytest

import toon
from tests.support import corpus, vocabulary

pytestmark = pytest.mark.slow


@cache
def tokens(text):
    return toon.count_tokens(text, vocabulary())


def compact(value):
    return tokens(toon.render(value, "json-compact"))


@pytest.fixture(scope="module", autouse=True)
def forget_the_texts():
    yield
    tokens.cache_clear()


def test_packing_saves_tokens_on_the_corpus():
    ratios = []
    for name, value in corpus().items():
        packed = tokens(toon.dumps(value, pack=True))
        assert packed <= 1.02 * min(compact(value), tokens(toon.dumps(value))), name
        ratios.append(packed / compact(value))
    assert geometric_mean(ratios) < 0.65


@pytest.mark.parametrize(("folder", "target"), [("payloads", 0.41), ("corpus", 0.49)])
def test_dense_text_saves_tokens_and_never_loses(folder, target):
    ratios = []
    for name, value in corpus(folder).items():
        text = toon.dumps(value, pack="dense")
        packed = tokens(toon.dumps(value, pack=True, legend=True))
        assert tokens(text) <= 1.02 * min(compact(value), packed), name
        assert toon.loads(text, unpack=True) == value
        ratios.append(tokens(text) / compact(value))
    assert geometric_mean(ratios) < target
