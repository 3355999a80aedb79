from itertools import count

import pytest

import toon
from tests.support import payloads


def rows(value, **options):
    return {row["path"]: row for row in toon.loads(toon.outline(value, **options))}


def test_each_path_has_its_type_count_values_and_share():
    items = [{"state": ["open", "shut"][n % 2], "body": f"text {n} " * 40} for n in range(9)]
    found = rows({"items": [*items, {"state": None, "raw": b""}]})
    assert list(found) == ["items", "items[*].state", "items[*].body", "items[*].raw"]
    state, body = found["items[*].state"], found["items[*].body"]
    assert (state["type"], state["has"]) == ("text/null", 10)
    assert state["example"] == "open 5, shut 4, null 1"
    assert (body["has"], body["example"][-1]) == ("9/10", "…")
    assert int(body["share"][:-1]) > 90


def test_a_constant_differs_from_an_example():
    found = rows([{"a": "x", "b": f"m{n}"} for n in range(300)])
    assert (found["[*].a"]["example"], found["[*].b"]["example"]) == ("x 300", "m0")


def test_keys_that_are_data_fold_into_one_entry():
    value = {"packages": {f"lib-{n}": {"version": f"1.{n}"} for n in range(40)}}
    assert list(rows(value)) == ["packages", "packages.*", "packages.*.version"]
    assert list(rows({"head": {"sha": 1}, "base": {"sha": 2}})) == [
        "head",
        "head.sha",
        "base",
        "base.sha",
    ]


def test_an_endless_iterator_is_sampled_and_that_is_said():
    assert toon.outline({"id": n} for n in count()).startswith("# only the first ")


@pytest.mark.parametrize("budget", [100, 1000])
def test_real_replies_fit_and_every_path_is_accepted_back(budget):
    for name, value in payloads().items():
        assert toon.count_tokens(toon.outline(value, max_tokens=budget)) <= budget, name
        for path in list(rows(value, max_tokens=budget))[-6:]:
            assert not toon.view(value, path=path).cuts, (name, path)
            assert rows(value, path=path), (name, path)
            if path != "." and not path.endswith("]"):
                assert toon.render(value, "dict", exclude=[path]) != value, (name, path)
                assert toon.render(value, fields=[path]), (name, path)
