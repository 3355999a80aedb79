from bench.listings import share_shown

RECORDS = [{"name": f"n{n}", "tags": [{"k": n}, {"k": 9}], "state": "open"} for n in range(2)]
COLUMNS = ["name", "tags.k", "state"]


def test_a_cell_counts_if_it_is_whole_in_its_row_or_stated_for_all():
    assert share_shown(RECORDS, RECORDS, COLUMNS, "") == 1
    rows = [{"name": "n0", "tags": [{"k": 0}]}]
    assert share_shown(RECORDS, rows, COLUMNS, "") == 1 / 6
    assert share_shown(RECORDS, rows, COLUMNS, "# same in all 2: state open") == 3 / 6
    assert share_shown(RECORDS, rows, COLUMNS, "# all 2: state open") == 1 / 6


def test_a_long_text_counts_from_forty_characters():
    records = [{"title": "x" * 99}]
    assert share_shown(records, [{"title": "x" * 40 + "…+59"}], ["title"], "") == 1
    assert share_shown(records, [{"title": "x" * 39 + "…+60"}], ["title"], "") == 0
