"""What must hold of a streamed reply. The properties and the fuzzer share it."""

from itertools import pairwise

import toon


def outcome(read):
    try:
        return read()
    except toon.ToonDecodeError as error:
        return error.args


def first_records(value):
    if type(value) is list:
        return value if value and type(value[0]) is dict else []
    arrays = map(first_records, value.values()) if type(value) is dict else ()
    return next((array for array in arrays if array), [])


def check_stream(text, cuts, into=None, partial=False):
    """Return the records that came early, and the Reply or the error's facts."""
    reader, records = toon.ReplyReader(into), []
    for start, end in pairwise([0, *sorted(cuts), len(text)]):
        records += reader.feed(text[start:end])
    reply = outcome(lambda: reader.close(partial))
    assert repr(reply) == repr(outcome(lambda: toon.parse_reply(text, into, partial=partial)))
    if type(reply) is toon.Reply and into is None:
        signs = "less likely", "reasoning that ends", "JSON Lines"
        was_draft = any(sign in each.message for each in reply.repairs for sign in signs)
        assert was_draft or repr(records) == repr(first_records(reply.value)[: len(records)])
    return records, reply
