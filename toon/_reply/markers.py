"""What marks data out in a reply: fences, the tags and tokens of models, and JSON's brackets."""

import re

_THOUGHT = r"(?:\w{1,20}:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis)"
_ANSWER = "answer|toon|json|output|result|response|data"
# Special tokens are known by their shape, and by a word in their name, since each family of
# models has its own. One with bars that is not about reasoning ends a turn, or starts the next.
_NAME = r"[\w▁/.:-]{0,40}"
_BARRED = rf"[<\[][|｜]{_NAME}[|｜][>\]]"
_OF_THOUGHT = rf"(?=..{_NAME}(?:think|thought|reason|inner|reflect|scratch))"
_OF_END = rf"(?=..{_NAME}(?:end|suffix|stop|close|/))"
_END = (
    rf"(?!{_OF_THOUGHT}|<\|channel){_BARRED}|</s>|<\w{{1,20}}\|>|\[e~\["
    r"|<(?:\w{1,20}:)?(?:eo[dmpst](?:_\w{1,20})?|end_?of\w{1,20})>|(?-i:\[EO[ST]\])"
)
# What stands before one of these is reasoning, even if a server left out the opening marker.
_AFTER_THOUGHT = (
    rf"{_OF_THOUGHT}{_OF_END}{_BARRED}|<channel\|>|◁/think▷|\[/THINK\]|assistantfinal"
    r"|<\|channel\|>final.{0,40}?<\|message\|>"
)
_BEFORE_THOUGHT = (
    rf"{_OF_THOUGHT}(?!{_OF_END}){_BARRED}|<\|channel\|>(?:analysis|commentary)|<\|channel>"
)
_THINK_CLOSES = rf"</(?:\w{{1,20}}:)?think(?:ing)?>|{_AFTER_THOUGHT}"

MARKER = re.compile(
    rf"\s*+(?:(?P<opens><(?P<tag>{_THOUGHT})>|{_BEFORE_THOUGHT}|◁think▷|\[THINK\])"
    rf"|(?P<closes></{_THOUGHT}>|{_AFTER_THOUGHT})|(?P<ends>{_END})(?:assistant\b)?"
    rf"|<(?P<answer>{_ANSWER})>|(?P<answered></(?:{_ANSWER})>)|{_BARRED})",
    re.IGNORECASE,
).match
_MARKS = "(?P<marks>`{3,}+|~{3,}+)"
_ENDS_LINE = (
    rf"(?P<answered></(?:{_ANSWER})>)(?=\s*+(?:$|{_END}))"
    rf"|(?<![:-] )(?:{_END})(?=\s*+(?:$|{_END}|{_BARRED}))"
)
LATE_MARKER = re.compile(
    rf"(?=[<\[◁a])(?:(?P<closes>(?<![`,|\t ]){_THINK_CLOSES}|(?<= )</think>\s*+$"
    rf"|(?<=[.!?}}] )</think>)|{_ENDS_LINE}|(?<![:-] )(?:{_BEFORE_THOUGHT}))",
    re.IGNORECASE,
).search
LATE_IN_FENCE = re.compile(
    rf"(?=[<\[`~])(?:(?<![,|\t`~])(?<![-:,] ){_MARKS}(?=\s*+(?:$|<))|{_ENDS_LINE})",
    re.IGNORECASE,
).search
MAY_BE_MARKUP = re.compile(r"[<`~>\xa0◁“”‘’]|THINK|assistant|\[[|｜E]").search
# A token inside a bare value, or at its end a tag with a token's sort of name, as <extra_id_1>.
TOKEN_IN_VALUE = re.compile(
    rf"(?=[<\[])(?<=[^,|\t])(?<![:-] )(?:(?!</s>)(?i:{_END})|{_BARRED}"
    rf"|(?<=[\w.!?])<[^\W_]++[_:▁]{_NAME}>$|(?<= )<\w++(?<=[0-9])(?<!h[1-6])>$)"
).search

ENDS_FENCE = re.compile(
    rf"\s*+(?:{_MARKS}(?!\w++\s*+$|[^:\s<]*+:)|{_END}|</(?:{_ANSWER})>)", re.IGNORECASE
).match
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
KEY_WITH_BRACE = re.compile(
    r"""\{(?:[^:"'“‘}]*+\}[^:]*+:|[^:"'“‘/]*+:(?: \[\]|.*+(?<![][{},]))$)"""
).match
JSON_AFTER_MARKER = re.compile(rf"(?:{_THINK_CLOSES}|^<(?:{_ANSWER})>)\s*+(?=\[?\s*+\{{)").search
MORE_JSON = re.compile(r"""\s*+(?:,\s*+)?(?:(?=[\[{])|(["'])[^"']*+\1\s*+:)""").match


def end_of_thought(tag: str | None) -> re.Pattern[str]:
    """Return what ends the reasoning that a tag opened, or else a special token."""
    return re.compile(f"</{tag}>" if tag else rf"<\|(?:end|call)\|>|{_AFTER_THOUGHT}", re.I)
