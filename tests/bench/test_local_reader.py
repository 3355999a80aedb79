"""These need the reading extra, which CI does not install. No model is downloaded."""

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from bench.local_reader import LocalReader, _round_to_int8  # noqa: E402


def test_one_shared_pass_chooses_what_a_pass_for_each_question_does():
    torch.manual_seed(1)
    config = transformers.LlamaConfig(
        vocab_size=50, hidden_size=64, intermediate_size=64, num_hidden_layers=2
    )
    config.initializer_range = 0.5  # So that each choice depends on all that comes before.
    reader = LocalReader.__new__(LocalReader)
    reader.model = transformers.LlamaForCausalLM(config)
    data = list(range(3, 20))
    trials = [([*data, 7, 8], [5, 6, 9]), ([*data, 7, 8], [5, 4]), ([*data, 9, 8, 30], [11, 12])]
    alone = [
        reader.model(torch.tensor([prompt + reply[:-1]])).logits[0, -len(reply) :].argmax(1)
        for prompt, reply in trials
    ]
    assert reader.first_choices(trials) == [choices.tolist() for choices in alone]


def test_a_rounded_layer_stays_close_though_one_input_is_huge():
    torch.manual_seed(1)
    layer, inputs = torch.nn.Linear(256, 64).requires_grad_(False), torch.randn(1, 9, 256)
    inputs[..., 5] = 300
    exact = layer(inputs)
    _round_to_int8(layer)
    assert 0 < (layer(inputs) - exact).norm() < 0.02 * exact.norm()
