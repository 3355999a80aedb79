"""A model on this machine's CPU as the reader. It needs torch and transformers.

Nothing is generated. The right answer is fed in, and it counts if each of its tokens is the
model's first choice, so that greedy decoding would have written it. All the questions on a sheet
share one reading of the data, and an attention mask hides them from each other.
"""

import json
import warnings
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from bench.questions import Question

# The first two words turn off SmolLM3's reasoning, and its own system text, which has today's date.
_SYSTEM = (
    "/no_think /system_override Look up the one value that is asked for. Reply as in"
    ' {"value": "text"}, {"value": 7}, {"value": true} or {"value": null}.'
)
_OPENING = '{"value":'  # The reply is begun for the model, so that only the value is in doubt.
_BLOCK = 128  # Inputs of a layer that are mixed before they are rounded.


class LocalReader:
    def __init__(self, model: str, int8: bool = False) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(model)
        self.model: Any = AutoModelForCausalLM.from_pretrained(model).requires_grad_(False)
        for layer in self.model.model.layers.modules() if int8 else ():
            if isinstance(layer, torch.nn.Linear):
                _round_to_int8(layer)
        self.model.float()

    def answer(self, data: str, questions: Sequence[Question]) -> list[Any]:
        """Return each right answer, or else the model's words up to its first wrong token."""
        # A number may follow the colon with or without a space, and either is right.
        trials = [
            (number, self.tokens(f"{space}{json.dumps(question.answer, ensure_ascii=False)}}}"))
            for number, question in enumerate(questions)
            for space in ([" "] if type(question.answer) is str else ["", " "])
        ]
        prompts = [self.prompt(f"{data}\n\n{question.text}") for question in questions]
        choices = self.first_choices([(prompts[number], right) for number, right in trials])
        answers: dict[int, Any] = {}
        for (number, right), chosen in zip(trials, choices, strict=True):
            said = self.text(chosen[: _common_start([right, chosen]) + 1])
            if said.startswith(self.text(right)):  # The last token may run on past the brace.
                answers[number] = questions[number].answer
            elif number not in answers or type(answers[number]) is dict:
                answers[number] = {"began": said}
        return list(answers.values())

    def prompt(self, text: str) -> list[int]:
        messages = [{"role": "system", "content": _SYSTEM}, {"role": "user", "content": text}]
        chat = self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return self.tokens(chat + _OPENING)

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def text(self, tokens: list[int]) -> str:
        return str(self.tokenizer.decode(tokens, clean_up_tokenization_spaces=False))

    def first_choices(self, trials: list[tuple[list[int], list[int]]]) -> list[list[int]]:
        """For each prompt and reply, return the model's choice at each place of the reply."""
        prompts, replies = zip(*trials, strict=True)
        start = _common_start([prompt[:-1] for prompt in prompts])
        # What follows the common start is a tree: a node is a token, under the node before it.
        nodes: dict[tuple[int, int], int] = {}
        paths = []
        for prompt, reply in trials:
            path = [-1]
            for token in prompt[start:] + reply[:-1]:
                path.append(nodes.setdefault((path[-1], token), len(nodes)))
            paths.append(path[1:])
        sees = torch.zeros(len(nodes), start + len(nodes), dtype=torch.bool)
        sees[:, :start] = True
        for (parent, _), node in nodes.items():
            sees[node] |= sees[max(parent, 0)] & (parent >= 0)
            sees[node, start + node] = True
        asked = [n for path, r in zip(paths, replies, strict=True) for n in path[-len(r) :]]
        with torch.inference_mode():
            read = self.model(torch.tensor([prompts[0][:start]]), use_cache=True, logits_to_keep=1)
            logits = self.model(
                torch.tensor([[token for _, token in nodes]]),
                cache=read.cache,
                attention_mask=torch.where(sees, 0.0, -torch.inf)[None, None],
                position_ids=sees.sum(1)[None] - 1,
                logits_to_keep=torch.tensor(asked),
            ).logits[0]
        choices = iter(logits.argmax(1).tolist())
        return [[next(choices) for _ in reply] for reply in replies]


def _common_start(runs: Sequence[list[int]]) -> int:
    """Count the tokens at the start that all the runs agree on."""
    agreed = [len(set(tokens)) == 1 for tokens in zip(*runs, strict=False)]
    return [*agreed, False].index(False)


def _round_to_int8(layer: Any) -> None:
    """Make a linear layer multiply 8-bit integers, which a CPU does twice as fast.

    A few inputs are far larger than the rest, and would leave the rest no precision. So inputs
    and weights are both turned by a Hadamard matrix, which spreads them and keeps the product.
    """
    turn = torch.ones(1, 1)
    while len(turn) < _BLOCK:
        turn = torch.kron(turn, torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5)

    def turned(rows: Any) -> tuple[Any, Any]:
        rows = (rows.float().reshape(-1, _BLOCK) @ turn).view(rows.shape)
        return rows, torch.maximum(rows.amax(-1), -rows.amin(-1)).clamp(min=1e-9)

    def forward(inputs: Any) -> Any:
        rows, peaks = turned(inputs)
        product = torch.ops.quantized.linear_dynamic(rows.div_(peaks[..., None]), packed, True)
        return product.mul_(peaks[..., None]) if bias is None else product * peaks[..., None] + bias

    weight, peaks = turned(layer.weight)
    torch.backends.quantized.engine = "onednn"
    with warnings.catch_warnings(action="ignore"):  # Quantized tensors are deprecated.
        weight = torch.quantize_per_channel(
            weight, peaks / 127, torch.zeros(len(peaks), dtype=torch.long), 0, torch.qint8
        )
    packed, bias = torch.ops.quantized.linear_prepack(weight, None), layer.bias
    layer.weight, layer.forward = None, forward
