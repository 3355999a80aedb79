"""A user's program. It passes mypy --strict, where an ignore that is not needed is an error."""

import argparse
import gzip
import io
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, assert_type

import tiktoken

import toon
import toon.cli


@dataclass
class User:
    id: int
    name: str


class Sink:
    def write(self, text: str) -> None:
        print(text, end="")


def right(encoding: tiktoken.Encoding) -> None:
    users = [User(1, "Ada")]
    with gzip.GzipFile("users.toon.gz", "wb") as file:
        toon.dump(users, file, delimiter="|", indent=None)
    with gzip.GzipFile("users.toon.gz") as file:
        toon.load(file, parse_float=Decimal, object_pairs_hook=dict, indent="auto")
    with gzip.GzipFile("users.toon.gz") as file:
        assert_type(toon.iterrows(file, indent_size=2), Iterator[Any])
    toon.dump(users, Sink(), indent_size=4)
    assert_type(toon.count_tokens(toon.dumps(users), encoding), int)
    assert_type(toon.render(users, toon.cli.resolve_format(), tokenizer=encoding), str)
    assert_type([*toon.chunks(users, 100, tokenizer=len)], list[str])

    reply = toon.parse_reply("id: 1\nname: Ada", into=User)
    reader = toon.ReplyReader(into=User)
    reader.feed("id: 1\nname: Ada")
    assert_type(reply, toon.Reply[User])
    assert_type(reply.value, User)
    assert_type(toon.parse_reply("[1]{id,name}:\n  1,Ada", list[User]).value, list[User])
    assert_type(toon.ReplyReader(list[User]).feed(""), list[User])
    assert_type(toon.ReplyReader().feed(""), list[Any])
    assert_type(reader.close().value, User)
    repairs: list[toon.Repair] = toon.parse_reply("ids[N]: 1").repairs
    assert_type((repairs[0].line, repairs[0].message), tuple[int, str])
    comparison: toon.Comparison = toon.compare(users, encoding)
    assert_type(comparison["toon"].tokens, int)

    parser = argparse.ArgumentParser()
    toon.cli.add_output_arguments(parser)
    toon.cli.emit(users, parser.parse_args([]), default_fields=["id"])


def wrong(file: io.StringIO) -> None:
    toon.dump(1, file, delimter=",")  # type: ignore[call-arg]
    toon.dump(1, "users.toon")  # type: ignore[arg-type]
    toon.dumps(1, indent="4")  # type: ignore[arg-type]
    toon.iterencode(1, sortkeys=True)  # type: ignore[call-arg]
    toon.load(Sink())  # type: ignore[arg-type]
    toon.load(file, unpak=True)  # type: ignore[call-arg]
    toon.loads(file)  # type: ignore[arg-type]
    toon.loads("", indent="detect")  # type: ignore[arg-type]
    toon.iterrows(file, stict=False)  # type: ignore[call-arg]
    toon.render(1, "yaml")  # type: ignore[call-overload]
    toon.render(1, limt=1)  # type: ignore[call-overload]
    toon.chunks(1, 100, delimter=",")  # type: ignore[call-arg]
    toon.compare(1, delimter=",")  # type: ignore[call-arg]
    toon.count_tokens("", 5)  # type: ignore[arg-type]
    print(toon.parse_reply("", into=User).value.email)  # type: ignore[attr-defined]
    toon.dumbs(1)  # type: ignore[attr-defined]
