"""Values made of the format's own awkward characters, in shapes that really form tables."""

import random

from hypothesis import strategies as st

PIECES = [
    *',:|\t"\\#-[]{} \n\r*?=.+e01a',
    *["- ", ": ", "[]", "{}", "[2]", "[1]:", "true", "null", "1.5", "007", "\\n", "\\u00e9"],
    *["\ufeff", "\x00", "\x1f", "\x7f", "\x85", "\xa0", "\u2028", "é", "猫", "٣", "🙂", "word"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=4)
keys = st.sampled_from(["a", "b", "c", "id"]) | texts
floats = st.floats(allow_nan=False, allow_infinity=False)
numbers = (
    st.integers(-9, 99)
    | st.integers()
    | floats
    | st.integers(-(10**6), 10**6).map(lambda n: n / 100)
)
scalars = st.none() | st.booleans() | numbers | texts
styles = st.fixed_dictionaries(
    {"delimiter": st.sampled_from([None, ",", "\t", "|"]), "indent": st.sampled_from([2, 1, 3, 4])}
)


@st.composite
def records(draw, keys, cells, ragged):
    """Draw a list or an object of records that share a shape."""

    key_lists = st.lists(keys, min_size=1, max_size=4, unique=True)

    def shape(depth):
        return {
            name: shape(depth + 1) if depth < 2 and draw(st.integers(0, 4)) == 4 else draw(cells)
            for name in draw(key_lists)
        }

    def record(model):
        result = {}
        for name, usual in model.items():
            choice = draw(st.integers(0, 9))
            if ragged and choice >= 8:
                result |= {name: None} if choice == 8 else {}
            elif type(usual) is dict and usual:
                result[name] = record(usual)
            else:
                result[name] = usual if choice < 6 else draw(cells)
        return result

    model = shape(0)
    rows = [record(model) for _ in range(draw(st.integers(1, 7 if ragged else 3)))]
    if draw(st.integers(0, 3)) == 3:
        return {draw(keys): row for row in rows}
    return rows


def values_of(keys=keys, scalars=scalars, ragged=False):
    def containers(inner):
        cells = scalars | inner if ragged else scalars
        return (
            st.lists(inner, max_size=4)
            | st.dictionaries(keys, inner, max_size=4)
            | records(keys, cells, ragged)
        )

    return st.recursive(scalars, containers, max_leaves=25 if ragged else 12)


values = values_of()
ragged_values = values_of(ragged=True) | records(keys, scalars | values, ragged=True)


@st.composite
def mutated(draw, documents):
    text = draw(documents)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        insert = draw(st.sampled_from(["", "  ", "\n  ", "\n\n", "9", *PIECES]))
        text = text[:at] + insert + text[at + draw(st.integers(0, 2)) :]
    return text


# Values rich in repeats, and in strings and keys that look like the marks of dense text.
MARKS = ["$1", "$", "$2/a", "&1", "<id>", "<", "+", "?", "a[*]", "a**", "*", "(", ":a", "a.b", "{"]
LONG = [
    "https://example.com/api/v2/teams/core",
    "https://example.com/api/v2/teams/core/7",
    "https://example.com/api/v2/teams/<id>/x",
    "a sentence, long enough to deserve a name",
    '{"long": "text that looks like JSON, at length"}',
]
PLAIN_KEYS = ["id", "name", "some_longer_key", "another_long_key"]
LOOKALIKES = [1, 1.0, True, 0, False, None]
dense_keys = st.sampled_from(PLAIN_KEYS + MARKS) | keys
dense_scalars = st.sampled_from(LONG) | st.sampled_from(MARKS + LOOKALIKES) | scalars


def repetitive():
    """Draw only a seed, since drawing a whole document would take longer than any test of it."""
    return st.integers(0, 2**32).map(grow_repetitive)


def grow_repetitive(seed):
    """Grow a document from a few values and keys."""
    rng = random.Random(seed)

    def text():
        return "".join(rng.choices(PIECES, k=rng.randrange(5)))

    def key():
        return rng.choice([rng.choice(PLAIN_KEYS), rng.choice(MARKS), text()])

    def value(depth):
        kind = rng.randrange(5 if depth > 1 else 7)
        if kind == 5:
            return [value(depth + 1) for _ in range(rng.randrange(4))]
        if kind == 6:
            return {key(): value(depth + 1) for _ in range(rng.randrange(4))}
        number = rng.choice([rng.randint(-9, 99), rng.getrandbits(70), rng.uniform(-99, 99)])
        return [rng.choice(LONG), rng.choice(MARKS), rng.choice(LOOKALIKES), number, text()][kind]

    pool = [value(0) for _ in range(rng.randint(2, 5))] + LONG[:2]
    names = [*dict.fromkeys([key() for _ in range(rng.randint(3, 9))] + PLAIN_KEYS[:3])]

    def maker(depth):
        """Return a function from a record's number to a value of one kind."""
        kind, usual = rng.randrange(4 if depth > 2 else 8), rng.choice(pool)
        if kind < 4:
            return [
                lambda n: n,
                lambda n: f"{LONG[0]}/{n}/events" if rng.random() < 0.9 else usual,
                lambda n: usual if rng.random() < 0.85 else rng.choice(pool),
                lambda n: rng.choice(pool),
            ][kind]
        record = record_maker(depth + 1)
        return [
            record,
            lambda n: rng.choice([None, {}, record(n), record(n), record(100)]),
            lambda n: [record(rng.randrange(100, 999)) for _ in range(rng.randrange(4))],
            lambda n: {f"{n}{key}": record(n) for key in rng.sample(names, 2)},
        ][kind - 4]

    def record_maker(depth):
        chosen = rng.sample(names, rng.randint(1, len(names) if depth < 2 else 3))
        fields = {key: (maker(depth), rng.choice([1, 1, 1, 0.6, 0.1])) for key in chosen}
        return lambda n: {k: make(n) for k, (make, odds) in fields.items() if rng.random() < odds}

    rows = [*map(record_maker(0), range(100, 100 + rng.randint(2, 14)))]
    by_key = {f"{names[0]}{at}": row for at, row in enumerate(rows)}
    return rng.choice([rows, by_key, {names[0]: rows, names[1]: pool}, [{names[0]: rows}, pool]])
