"""Our flags on another tool's parser, which keeps its own."""

import argparse

import pytest

from toon.cli import add_output_arguments, emit


def parser_with(*flags, **settings):
    parser = argparse.ArgumentParser(**settings)
    for flag in flags:
        parser.add_argument(flag, dest="own", action="store_true")
    add_output_arguments(parser)
    return parser


def test_a_tool_s_own_arguments_select_nothing(capsys):
    parser = argparse.ArgumentParser()
    parser.add_argument("--path")
    parser.add_argument("offset")
    add_output_arguments(parser)
    args = parser.parse_args(["7", "--path", "/srv", "--where", "id=2", "-o", "json-compact"])
    emit([{"id": 1}, {"id": 2}], args)
    assert (args.path, args.offset, capsys.readouterr().out) == ("/srv", "7", '[{"id":2}]\n')


@pytest.mark.parametrize("conflict_handler", ["error", "resolve"])
@pytest.mark.parametrize("own", ["--sort", "--no-digest", "--count", "-f", "-v"])
def test_a_flag_of_the_tool_s_stays_its_own(own, conflict_handler):
    args = parser_with(own, conflict_handler=conflict_handler).parse_args([own, "-q"])
    assert (args.own, args.quiet) == (True, True)


def test_the_flags_pass_on_to_other_parsers(capsys):
    parser = argparse.ArgumentParser()
    parser.add_subparsers().add_parser("list", parents=[parser_with(add_help=False)])
    args = parser.parse_args(["list", "--where", "id>1", "--sort", "-id", "-f", "jsonl"])
    emit([{"id": 1}, {"id": 2}, {"id": 3}], args)
    assert capsys.readouterr().out == '{"id":3}\n{"id":2}\n'


@pytest.mark.parametrize("parse", ["parse_args", "parse_intermixed_args"])
@pytest.mark.parametrize("key", ["-stars", "-forks", "-height", "-q", "-a,-b", "name"])
def test_a_sort_key_may_look_like_a_flag(key, parse):
    parser = parser_with()
    parser.add_argument("file")
    args = getattr(parser, parse)(["--sort", key, "a.json", f"--sort={key}", "-v"])
    assert (args.toon_sort, args.file, args.verbose) == ([key, key], "a.json", True)
    assert (args.format, args.quiet) == (None, False)


def test_the_help_shows_how_to_sort():
    assert "--sort A,-B " in parser_with().format_help()


def test_a_missing_sort_key_is_an_error(capsys):
    with pytest.raises(SystemExit):
        parser_with().parse_args(["--sort", "--full"])
    assert "--sort: needs a field, not '--full'" in capsys.readouterr().err


def test_the_words_for_another_program_are_left_as_they_are():
    parser = parser_with()
    parser.add_argument("rest", nargs=argparse.REMAINDER)
    words = ["ps", "--sort", "-rss"]
    assert parser.parse_args(words).rest == words
