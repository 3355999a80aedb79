"""CSV, TSV and Markdown tables in a text."""

import csv
import io

import pytest

import toon
from tests.results.model import data_on, id_in, numbered, pages, shown

NOTES = ["plain", "a, b; c", 'say "hi"', "x|y", "", "two\nlines"]
RECORDS = [{"id": f"{n:03}", "Full name": f"Ada {n}", "note": NOTES[n % 6]} for n in range(120)]
FLAT = [row for row in RECORDS if "\n" not in row["note"]]


def delimited(records=RECORDS, **options):
    writer = csv.DictWriter(file := io.StringIO(), [*records[0]], **options)
    writer.writeheader()
    writer.writerows(records)
    return file.getvalue()


def markdown(edge="|", rule="|---|:-:|--:|"):
    rows = [[*FLAT[0]], *[[cell.replace("|", r"\|") for cell in row.values()] for row in FLAT]]
    head, *body = [f"{edge} {' | '.join(row)} {edge}\n" for row in rows]
    return "".join([head, rule + "\n", *body])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (delimited(), RECORDS),
        ("\ufeff" + delimited(quoting=csv.QUOTE_ALL).rstrip(), RECORDS),
        (delimited(delimiter=";"), RECORDS),
        (delimited(delimiter="\t", lineterminator="\n"), RECORDS),
        (f"Here, at last, they are:\n```csv\n{delimited()}```\n\n120 rows\n", RECORDS),
        (markdown(), FLAT),
        (f"## People\n\n{markdown()}\nThat is all.".replace("\n", "\r\n"), FLAT),
        (markdown("", "----+-----+---") + "(100 rows)", FLAT),
    ],
    ids=range(8),
)
def test_a_table_becomes_records_whose_cells_are_text(text, expected):
    results = toon.Results(400)
    first = results.toon_read(id_in(results.show(text)), fields="id,Full name,note")
    assert [row for page in pages(results, first) for row in data_on(page)] == expected


def test_a_table_answers_questions_and_keeps_its_prose_and_its_original():
    page, read = shown(text := f"Mind the gap\n{delimited()}")
    assert page.startswith("> Mind the gap\n")
    assert data_on(read(where="note=plain", count_by="note")) == [{"note": "plain", "count": 20}]
    assert read(raw=True).startswith(text[:99])


def test_a_table_in_a_field_is_opened_too():
    _, read = shown({"exit": 0, "stdout": delimited()})
    assert data_on(read(path="stdout", find="Ada 119")) == RECORDS[-1:]


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("id,id", "1,2", {"id": "1", "id_2": "2"}),
        (",2025,2026,land", "0,1,2,Peru", {"": "0", "2025": "1", "2026": "2", "land": "Peru"}),
        ("id, day", '1, "May 1, 2026"\n  ', {"id": "1", "day": "May 1, 2026"}),
        ("name\tsays", 'Ada\t"hi" there', {"name": "Ada", "says": '"hi" there'}),
    ],
)
def test_tables_as_programs_really_write_them(header, row, expected):
    assert data_on(shown("\n".join([header, *[row] * 999]))[1](offset=-1)) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"2026-01-02 18:00:00,{n} INFO stored\n" for n in range(300)),
        "".join(f"Jan 2 18:00:{n % 60:02},host{n},up\n" for n in range(300)),
        "".join(f"INFO,job {n},{n * 7}\n" for n in range(300)),
        "Starting the server, please wait\n" + "".join(f"job {n}, done\n" for n in range(300)),
        "".join(f"{n},{n * 7}\n" for n in range(300)),
        delimited(FLAT).replace("Ada 60,", "Ada 60,extra,"),
        delimited(FLAT) + "999,short\n",
        delimited(FLAT) + '999,Bo,"never closed\n',
        markdown().replace("Ada 60 |", "Ada 60"),
        "ERROR\tdb\trefused\n" + "".join(f"INFO\tweb\tserved page {n}\n" for n in range(300)),
    ],
    ids=range(10),
)
def test_what_is_no_whole_table_stays_lines(text):
    assert numbered(shown(text)[0])[1] == text.splitlines()[0]


def test_stray_quotes_in_tsv_join_no_rows():
    notes = {3: '"x', 6: 'y"'}
    _, read = shown("name\tnote\n" + "".join(f"n{n}\t{notes.get(n, 'ok')}\n" for n in range(900)))
    assert data_on(read(where="name=n5")) == [{"name": "n5", "note": "ok"}]


def test_a_search_tells_of_a_match_in_what_was_taken_for_the_header():
    _, read = shown("alice,london\n" + "".join(f"user {n},paris\n" for n in range(900)))
    assert "the name of the field alice has that text" in read(find="Alice")


def test_a_coloured_table_is_searched_as_lines():
    _, read = shown("id,state\n" + "".join(f"{n},\x1b[32mok\x1b[0m\n" for n in range(900)))
    assert "in 1 of 901 lines" in read(find="899,ok")
