"""What marks data out in a reply: fences, the tags and tokens of models, and JSON's brackets."""

import re

_THOUGHT = r"(?:\w{1,20}:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis)"
_ANSWER = "answer|toon|json|output|result|response|data"
_SPECIAL = r"<[|｜][\w▁]{1,40}[|｜]>"
_END = (
    r"<eos>|</s>|<end_of_turn>|<turn\|>|\[e~\[|<[|｜](?![\w▁]{0,20}(?:think|thought))"
    r"(?:end[\w▁]{0,30}|\w{1,20}_end|eo[stm]\w{0,9}|return|call)[|｜]>"
)
# What stands before one of these is reasoning, even if a server left out the opening marker.
_AFTER_THOUGHT = (
    r"<channel\|>|◁/think▷|<\|end_(?:of_)?(?:thought|thinking)\|>|\[/THINK\]|assistantfinal"
    r"|<\|channel\|>final.{0,40}?<\|message\|>"
)
_BEFORE_THOUGHT = (
    r"<\|channel\|>(?:analysis|commentary)|<\|channel>|◁think▷|\[THINK\]"
    r"|<\|(?:begin_of|start)_(?:thought|thinking)\|>"
)
_THINK_CLOSES = rf"</(?:\w{{1,20}}:)?think(?:ing)?>|{_AFTER_THOUGHT}"

MARKER = re.compile(
    rf"\s*+(?:(?P<opens><(?P<tag>{_THOUGHT})>|{_BEFORE_THOUGHT})"
    rf"|(?P<closes></{_THOUGHT}>|{_AFTER_THOUGHT})|(?P<ends>{_END})"
    rf"|<(?P<answer>{_ANSWER})>|(?P<answered></(?:{_ANSWER})>)|{_SPECIAL}(?:assistant\b)?)",
    re.IGNORECASE,
).match
_MARKS = "(?P<marks>`{3,}+|~{3,}+)"
_ENDS_LINE = (
    rf"(?P<answered></(?:{_ANSWER})>)(?=\s*+(?:$|{_END}))"
    rf"|(?<![:-] )(?:{_END})(?=\s*+(?:$|{_END}|{_SPECIAL}))"
)
LATE_MARKER = re.compile(
    rf"(?=[<\[◁a])(?:(?P<closes>(?<![`,|\t ]){_THINK_CLOSES}|(?<= )</think>\s*+$"
    rf"|(?<=[.!?}}] )</think>)|{_ENDS_LINE}|(?=<\|channel)(?:{_BEFORE_THOUGHT}))",
    re.IGNORECASE,
).search
LATE_IN_FENCE = re.compile(
    rf"(?=[<\[`~])(?:(?<![,|\t`~])(?<![-:,] ){_MARKS}(?=\s*+(?:$|<))|{_ENDS_LINE})"
).search
MAY_BE_MARKUP = re.compile("[<`~>\xa0◁]|THINK|assistant").search

ENDS_FENCE = re.compile(rf"\s*+(?:{_MARKS}(?!\w++\s*+$|[^:\s]*+:)|{_END}|</(?:{_ANSWER})>)").match
BARE_FENCE = re.compile(rf"[> \t]*+{_MARKS}\s*+(?:$|<)").match
OPENS_FENCE = re.compile(r"\s*+(?:(?:[-*>]|[0-9]+[.)]) +)?(`{3,}+|~{3,}+) *+([^`]*+)").fullmatch
OPENS_FENCE_LATE = re.compile(r"[^`]++(```)(toon|json|yaml) *", re.IGNORECASE).fullmatch

JSON_IN_TEXT = re.compile(
    r"""[\[{]\s*+"|\[\s*+(?:\{|\[\s*+[-0-9"\[{])|(?<=[:=] )[\[{] *$|(?P<near>[\[{]\s*+“"""
    r"""|\{\s*+(?:['‘]|\w++:\s*+(?:[-0-9"'\[{]|true|false|null))|\[\s*+'[^']*+'\s*+[,\]])"""
).search
JSON_ON_ITS_OWN = re.compile(
    r"""\s*+(?=[\[{] *(?:$|//|/\*)|\{[^{}]*+\} *$|\[ *-?[0-9][0-9.eE+-]*+(?: *,| +[-0-9"])"""
    r"""|\[ *(?:true|false|null|(?:True|False|None) *[,\]]|["'“{]|\[ *[-0-9"'\[{])|\{ *[\w'"“‘])"""
).match
JSON_AFTER_MARKER = re.compile(rf"(?:{_THINK_CLOSES}|^<(?:{_ANSWER})>)\s*+(?=\[?\s*+\{{)").search
MORE_JSON = re.compile(r"""\s*+(?:,\s*+)?(?:(?=[\[{])|(["'])[^"']*+\1\s*+:)""").match


def end_of_thought(tag: str | None) -> re.Pattern[str]:
    """Return what ends the reasoning that a tag opened, or else a special token."""
    return re.compile(f"</{tag}>" if tag else rf"<\|(?:end|call)\|>|{_AFTER_THOUGHT}", re.I)
