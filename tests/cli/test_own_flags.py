"""Our flags give way to those of the tool that they are added to."""

import argparse

import pytest

from toon.cli import add_output_arguments, emit


def parser_with(*flags):
    parser = argparse.ArgumentParser()
    add_output_arguments(parser)
    for flag in flags:
        parser.add_argument(flag, dest="own", action="store_true")
    return parser


@pytest.mark.parametrize("is_own_first", [True, False])
def test_a_tool_keeps_its_own_flags_and_their_abbreviations(capsys, is_own_first):
    def parse(*words):
        parser = argparse.ArgumentParser()
        steps = [lambda: parser.add_argument("--path"), lambda: add_output_arguments(parser)]
        for step in steps if is_own_first else steps[::-1]:
            step()
        parser.add_argument("offset")
        return parser.parse_args(words)

    args = parse("7", "--path", "/srv", "--where", "id=2", "--out", "json-compact")
    emit([{"id": 1}, {"id": 2}], args)
    assert (args.path, args.offset, capsys.readouterr().out) == ("/srv", "7", '[{"id":2}]\n')


@pytest.mark.parametrize(
    ("own", "word"),
    [
        ("--no-debug", "--no-d"),
        ("--no-lock", "--no-l"),
        ("--country", "--count"),
        ("--recursive", "--re"),
        ("--source", "--so"),
        ("--sort-by-name", "--sort"),
        ("--finder", "--find"),
        ("--digests", "--digest"),
        ("--no-digests", "--no-digest"),
        ("--sort", "--sort"),
    ],
)
def test_a_word_that_meant_the_tool_s_flag_still_does(own, word):
    parser = parser_with(own)
    parser.parse_args([])  # A parser may be used again.
    args = parser.parse_args([word, "-q"])
    assert (args.own, args.quiet) == (True, True)


@pytest.mark.parametrize(
    ("short", "whole"),
    [
        ("--fi id", "--fields id"),
        ("--fi=id --find x", "--fields=id --find x"),
        ("--s --sort a", "--stats --sort a"),
        ("--d --digest", "--debug --digest"),
        ("--no-s --no-l", "--no-shorten --no-legend"),
    ],
)
def test_the_released_abbreviations_of_our_flags_work(short, whole):
    parser = parser_with()
    assert parser.parse_args(whole.split()) == parser.parse_args(short.split())


def test_a_tool_s_flag_may_be_the_start_of_ours():
    args = parser_with("--count").parse_args(["--count", "--count-by", "a"])
    assert (args.own, args.toon_count_by) == (True, ["a"])


def test_words_that_a_tool_passes_on_are_not_taken_for_abbreviations():
    words = ["--wh", "--rea", "--no-d"]
    assert parser_with().parse_known_args(words)[1] == words


def test_the_words_of_a_subcommand_are_its_own():
    parser = parser_with()
    command = parser.add_subparsers().add_parser("list")
    command.add_argument("--sort", action="store_true")
    command.add_argument("-l", action="store_true")
    args = parser.parse_args(["--sort", "-stars", "list", "--sort", "-l"])
    assert (args.toon_sort, args.sort, args.l) == (["-stars"], True, True)


def test_the_words_for_another_program_are_left_as_they_are():
    parser = parser_with()
    parser.add_argument("rest", nargs=argparse.REMAINDER)
    words = ["ps", "--sort", "-rss"]
    assert parser.parse_args(words).rest == words
