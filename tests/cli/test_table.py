# ruff: noqa: E501
import csv
import io
import json
import re
from random import Random
from types import SimpleNamespace

import pytest
import yaml

from patchwork_ref import InputError, load_ruleset
from patchwork_ref.conformance.protocol.pairing import pair
from patchwork_ref.conformance.protocol.pairing import read_table as read_declared
from patchwork_ref.conformance.table import check_table, table_failures
from patchwork_ref.formats.rulesets import ruleset_to_json
from patchwork_ref.formats.tables import Row, read_table
from patchwork_ref.formats.tables.columns import given_order
from tests.helpers import ROOT

ORIGINAL = load_ruleset()
ROWS = [Row(str(p.id), p.cost, p.time, p.income, p.shape.rows) for p in ORIGINAL.patches]
ENTRIES = json.loads(json.dumps(ruleset_to_json(ORIGINAL)["patches"]))
HEADER = "id,cost,time,income,shape"


def matrix(rows):
    return [[int(mark == "#") for mark in row] for row in rows]


def sheet(rows=ROWS, header=HEADER, separator=",", shape="/".join):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [header.split(","), *([*r[:4], shape(r.shape)] for r in rows)]
    )
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", columns=None, places=False):
        (tmp_path / "mine").write_bytes(text.encode(encoding))
        rows = read_table(
            str(tmp_path / "mine"), ORIGINAL.patches, given_order(columns) if columns else ()
        ).rows
        return rows if places else [row._replace(place="") for row in rows]

    return read


def cells(rows):
    return [[r, c] for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]


def drawn(rows, cloth, empty, between="", row_end="\n"):
    return row_end.join(
        between.join(cloth if mark == "#" else empty for mark in row).rstrip() for row in rows
    )


def with_shapes(shape, key="shape"):
    return [
        {k: v for k, v in entry.items() if k != "shape"} | {key: shape(entry["shape"])} for entry in ENTRIES
    ]


FORMS = {
    "json": json.dumps(ENTRIES),
    "json matrices": json.dumps([entry | {"shape": matrix(entry["shape"])} for entry in ENTRIES]),
    "json in capitals": json.dumps(
        [{key.title(): entry[key] for key in reversed(entry)} for entry in ENTRIES]
    ),
    "a reply to hello": json.dumps({"protocol": 1, "patches": ENTRIES}),
    **{f"separated by {separator!r}": sheet(separator=separator) for separator in ",;\t|: "},
    "matrices": sheet(shape=lambda rows: json.dumps(matrix(rows))),
    "digits": sheet(shape=lambda rows: "/".join(rows).replace("#", "1").replace(".", "0")),
    "lines in a cell": sheet(shape="\n".join),
    "longer names": sheet(header="Patch ID,Button cost,Time cost,Button income,SHAPE"),
    "a title": "sep=;\nPatches: cost, time and more;;\n;;\n"
    + sheet(separator=";").replace("\n", "\n;;;;\n\n"),
    "decimals": sheet([Row(*(f"{n},00" for n in row[:4]), row.shape) for row in ROWS], separator=";"),
    "a margin": "".join(f",{line},note\n" for line in sheet().splitlines()),
    "blanks": sheet(shape=lambda rows: json.dumps(matrix(rows))).replace(",", ", "),
    "buttons beside income": sheet(header="id,buttons,time,income,shape"),
    "buttons beside cost": sheet(header="id,cost,time,buttons,shape"),
    "other names": sheet(header="piece_id,costInButtons,cost_in_time,income_per_payday,shape_matrix"),
    "ragged rows": sheet(shape=lambda rows: "/".join(row.rstrip(".") for row in rows)),
    "blanks for empty cells": sheet(shape=lambda rows: drawn(rows, "*", " ", row_end="/")),
    "x and o": sheet(shape=lambda rows: drawn(rows, "x", "o", " ")),
    "o and .": sheet(shape=lambda rows: drawn(rows, "O", ".", row_end="|")),
    "x, with o for a button": sheet(shape=lambda rows: drawn(rows, "x", " ").replace("x", "o", 1)),
    "2 for a button": sheet(shape=lambda rows: drawn(rows, "1", "0", row_end=":").replace("1", "2", 1)),
    "marks and separators": sheet(shape=lambda rows: drawn(rows, "1", "0", "#", "$")),
    "a matrix with semicolons": sheet(shape=lambda rows: drawn(rows, "1", "0", ", ", "; ")),
    "a matrix in braces": sheet(shape=lambda rows: str(matrix(rows)).replace("[", "{").replace("]", "}")),
    "a numpy array": sheet(shape=lambda rows: str(matrix(rows)).replace("], ", "]\n ").replace(",", "")),
    "a Python list": sheet(shape=lambda rows: str(list(rows))),
    "booleans": json.dumps(with_shapes(lambda rows: [[mark == "#" for mark in row] for row in rows])),
    "pairs": json.dumps(with_shapes(cells, "cells")),
    "pairs round a centre": json.dumps(with_shapes(lambda rows: [[r - 1, c - 2] for r, c in cells(rows)])),
    "x and y": json.dumps(with_shapes(lambda rows: [{"x": c, "y": r} for r, c in cells(rows)], "positions")),
    "tuples in a cell": sheet(shape=lambda rows: " ".join(str(tuple(cell)) for cell in cells(rows))),
    "pairs in a cell": sheet(shape=lambda rows: " ".join(f"{r},{c}" for r, c in cells(rows))),
    "pairs of digits": sheet(shape=lambda rows: ",".join(f"{r}{c}" for r, c in cells(rows))),
    "pasted with a comment": f"```json\n// The patches\n{json.dumps(ENTRIES)}\n```",
    "json lines": "\n".join(map(json.dumps, ENTRIES)),
    "json with tabs": json.dumps({"pieces": ENTRIES}, indent="\t"),
    "a ruleset file": json.dumps(ruleset_to_json(ORIGINAL), indent=1),
    "yaml": "# The patches\n" + yaml.safe_dump(ENTRIES),
    "yaml with rows that look octal": yaml.safe_dump(
        {"patches": with_shapes(lambda rows: drawn(rows, "1", "0").split())}
    ).replace("'", ""),
    "yaml by id": yaml.safe_dump({entry.pop("id"): entry for entry in with_shapes("\n".join)}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(read, form):
    assert read(FORMS[form]) == ROWS


@pytest.mark.windows
@pytest.mark.parametrize("form", ["json", "yaml", "a title"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(read, form, encoding):
    assert read(FORMS[form].replace("\r", "").replace("\n", "\r\n"), encoding) == ROWS


def lines(write, title=""):
    return title + "".join(f"{write(row)}\n" for row in ROWS)


# The order that each needs, and a text.
UNNAMED = [
    ("cost,time,income,shape", lines(lambda r: f"{r.cost},{r.time},{r.income},{'/'.join(r.shape)}")),
    ("id,time,cost,income,shape", lines(lambda r: f"{r.id}  {r.time} {r.cost} {r.income} {' '.join(r.shape)}", "# Mine\n")),
    ("shape,income,cost,time", lines(lambda r: f"{matrix(r.shape)} {r.income} {r.cost} {r.time}")),
    ("cost,time,income,shape", lines(lambda r: f"{r.cost},{r.time},{r.income},{drawn(r.shape, '1', '0', row_end=',')}")),
    ("shape,_,cost,time,income", lines(lambda r: f"{drawn(r.shape, 'X', '-', row_end='|')};99;{r.cost};{r.time};{r.income};")),
    ("shape,cost,time,income", lines(lambda r: f"{drawn(r.shape, 'x', 'o', ' ')}\n{r.cost} {r.time} {r.income}\n")),
    ("income,time,cost,shape", lines(lambda r: f"{r.income} {r.time} {r.cost}\n{drawn(r.shape, '#', ' ')}\n", "Patches\n\n")),
    ("id,cost,time,income,shape", lines(lambda r: f"{r.id};{r.cost};{r.time};{r.income}\n{drawn(r.shape, '1', '0')}\n00000")),
    ("cost,time,income,shape", json.dumps([[r.cost, r.time, r.income, matrix(r.shape)] for r in ROWS])),
    ("id,cost,time,income,shape", sheet(header="nom,prix,temps,revenu,forme")),
    ("id,cost,time,income,shape", sheet(header="id,buttons,time,value,shape")),
    ("id,cost,time,income,shape", json.dumps(ENTRIES).replace("time", "distance")),
]  # fmt: skip


@pytest.mark.parametrize(("columns", "text"), UNNAMED, ids=range(len(UNNAMED)))
def test_unnamed_columns_are_refused_with_the_order_that_reads_them(read, columns, text):
    with pytest.raises(InputError, match=rf"mine, line \d+: .* fits best: --columns {columns}$"):
        read(text)
    assert read(text, columns=columns) == (
        ROWS if "id" in columns else [row._replace(id=None) for row in ROWS]
    )


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("cost,time,shape", "income is missing"),
        ("cost,cost,time,income,shape", "cost is there twice"),
        ("price,time,income,shape", "'price' is none of"),
        ("cost,time,income,shape", "line 2: it has 5 columns, and --columns names 4. This order fits best"),
    ],
)
def test_a_bad_order_is_refused(read, columns, message):
    with pytest.raises(InputError, match=message):
        read(sheet(), columns=columns)


@pytest.mark.parametrize(
    ("text", "places"),
    [
        (FORMS["lines in a cell"], ["line 2", "line 3", "line 5"]),
        (json.dumps({"patches": ENTRIES}, indent=1), ["line 3", "line 12", "line 22"]),
        (FORMS["yaml"], ["line 2", "line 8", "line 15"]),
        (FORMS["json"], ["line 1, entry 1", "line 1, entry 2", "line 1, entry 3"]),
    ],
    ids=["csv", "json", "yaml", "one line"],
)
def test_each_entry_knows_its_line(read, text, places):
    assert [row.place for row in read(text, places=True)[:3]] == places


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,buttons,time,shape\n1,2,1,##", "line 1: 'buttons' could be the cost or the income"),
        ("id,cost,income,shape\n1,2,0,##", "line 1: none of .* is known to mean the time"),
        ("cost,price,time,income,shape\n2,2,1,0,##", "line 1: both 'cost' and 'price' give the cost"),
        (f"{HEADER}\n\n1,2.5,1,0,##", "line 3: the cost is '2.5'"),
        (f"{HEADER}\n1,2,1,,##", "line 2: the income is ''"),
        (f"{HEADER}\n1,2,1,0,[[1,1]]", "line 2: it has more cells than the header"),
        (f"{HEADER}\n1,2,1,0,domino", "line 2: the shape is 'domino'"),
        (f"{HEADER}\n1,2,1,0,../..", "line 2: the shape is"),
        (f"{HEADER}\n1,2,1,0,{'#' * 10}", "larger than the quilt"),
        (f"{HEADER}\n1,2,1,0,##\n1,2,2,0,###", "line 3: the entry on line 2 has the id '1' too"),
        (HEADER + "\n,2,1,0,##" * 201, "line 202: the table is over the limit"),
        (HEADER, "has no entries"),
        ("", "has no entries"),
        ("Dear reader", "line 1: no line has the cost"),
        ("[2, 1, 0]", "entry 1 of what begins here is no object"),
        ('[{"cost": 2', "cut off"),
        ('[{"cost": 2,\n "cost": 3}]', "line 1: the key 'cost' is there twice"),
        (
            "- {cost: 2, time: 1, income: 0, shape: '##'}\n- {cost: 2, tmie: 2, income: 0, shape: '###'}",
            "line 2: the time is missing",
        ),
        ("- cost: 2\n  time: 1\n  income: 0\n  shape: ##\n", "line 1: the shape is ''.*quotes"),
        ("- cost: 2\n time: 1", "line 2: expected"),
        ("- !!python/object/apply:os.getcwd []", "line 1: no header"),
        ("- &loop [*loop]", "line 1: found unconstructable"),
        ("[" * 100_000, "line 1: it nests too deeply"),
        ('["\\UFFFFFFFF"]', "line 1: it has an escape"),
        ('[\n"bell \a"]', "line 2: special characters"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_read_is_named(read, text, message):
    with pytest.raises(InputError, match=rf"mine.*{message}"):
        read(text)


def test_order_ids_orientation_and_leather_are_free():
    turned = [row._replace(id=None, shape=tuple(map("".join, zip(*row.shape, strict=True)))) for row in ROWS]
    rows = [*turned, *[Row(None, 0, 0, 0, ("#",))] * 5]
    Random(0).shuffle(rows)
    assert check_table("mine", rows, ORIGINAL).holds


@pytest.fixture(params=["file", "hello"])
def faults(request, read):
    """What is said of some rows, as a file and as the table that an engine declares."""

    def faults(rows):
        if request.param == "file":
            found = check_table("mine", read(sheet(rows), places=True), ORIGINAL).failures
        else:
            entries = read_declared([row._asdict() for row in rows])
            paired = pair(ORIGINAL.patches, entries)
            paired |= dict(enumerate((entry for entry in entries if entry not in paired.values()), 34))
            found = table_failures(ORIGINAL, paired)
        return [(failure.rule, failure.subject, failure.message) for failure in found]

    return faults


def test_an_entry_that_is_there_twice_is_said_to_be(faults):
    ((rule, subject, message),) = faults([*ROWS, ROWS[4]._replace(id="copy")])
    assert (rule, subject) == ("patch.ids", "patch 5")
    assert message in (
        "Patch 5 is there twice: line 6 and line 35.",
        "Patch 5 is there twice: id 5 and id copy.",
    )


def test_a_pasted_row_is_there_twice_even_with_its_id(read):
    (failure,) = check_table("mine", read(sheet([*ROWS, ROWS[4]]), places=True), ORIGINAL).failures
    assert (failure.place, failure.message) == (
        "mine, line 35",
        "Patch 5 is there twice: line 6 and line 35.",
    )


def test_a_copy_in_place_of_another_patch_is_said_to_be(faults):
    (_, subject, message), _ = faults([ROWS[0], ROWS[3]._replace(id="2"), *ROWS[2:]])
    assert (subject, "patch 4 is there twice" in message) == ("patch 2", True)


def test_swapped_columns_are_said_to_be_and_hide_no_other_fault(faults):
    rows = [row._replace(id=f"p{row.id}", cost=row.time, time=row.cost) for row in ROWS]
    rows[6] = rows[6]._replace(income=3)
    assert faults(rows) == [
        (
            "patch.time",
            "",
            "The cost and the time are swapped: the table gives each patch's cost as its time.",
        ),
        (
            "patch.cost",
            "",
            "The cost and the time are swapped: the table gives each patch's time as its cost.",
        ),
        ("patch.income", "patch 7", "Patch 7 should have the income 1, but the table gives it 3."),
    ]


def test_two_patches_with_swapped_figures_are_no_swapped_columns(faults):
    rows = [row._replace(cost=row.time, time=row.cost) if row.id in ("18", "30") else row for row in ROWS]
    assert {subject for _, subject, _ in faults(rows)} == {"patch 18", "patch 30"}


def test_the_sentence_for_a_wrong_shape_gives_ours_first(faults):
    rows = [row._replace(shape=("####",)) if row.id == "3" else row for row in ROWS]
    assert faults(rows)[0][2] == "Patch 3 should have the shape `###`, but the table gives it `####`."


def test_shapes_that_may_be_misread_get_a_warning(read):
    report = check_table("mine", read(sheet(shape=lambda rows: drawn(rows, "a", "b", row_end="/"))), ORIGINAL)
    assert "misread" in report.warnings[0]


def test_the_command_takes_an_order_and_says_how_it_read_a_name(cli):
    assert cli("table", "-", "--columns", UNNAMED[5][0], stdin=UNNAMED[5][1]).returncode == 0
    done = cli("table", "-", stdin=sheet(header="id,buttons,time,income,shape").replace("\r", ""))
    assert (done.returncode, "'buttons' was read as the cost." in done.stdout) == (0, True)


def test_each_wrong_entry_is_one_failure(cli, tmp_path):
    rows = [row._replace(id=f"p{row.id}") for row in ROWS[:-1]]
    rows[6], rows[2] = rows[6]._replace(time=2), rows[2]._replace(shape=("####",))
    (tmp_path / "mine.csv").write_text(sheet(rows))
    done = cli("table", "mine.csv", "--json", "report.json")
    assert [(f["rule"], f["subject"], f["actual"]) for f in done.report["failures"]] == [
        ("patch.shape", "patch 3", "####"),
        ("patch.time", "patch 7", 2),
        ("patch.ids", "patch 33", "nothing"),
    ]
    assert (done.returncode, done.report["passed"]) == (1, ["patch.cost", "patch.income"])
    assert "p7 on line 8" in done.stdout
    assert [f["place"] for f in done.report["failures"]] == [
        "mine.csv, line 4",
        "mine.csv, line 8",
        "mine.csv",
    ]
    assert "nearest to that of original and revised" in done.stdout


def test_another_edition_is_named(cli, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(ruleset_to_json(load_ruleset("halloween"))["patches"]))
    done = cli("table", "mine.json", "--json", "report.json")
    assert (done.returncode, done.report["plays"]) == (1, "halloween")
    assert len({failure["subject"] for failure in done.report["failures"]}) == 14
    assert cli("table", "mine.json", "--ruleset", "halloween").returncode == 0


def test_an_unreadable_table_replaces_an_old_report(cli, tmp_path):
    (tmp_path / "report.json").write_text('{"verdict": "pass"}')
    done = cli("table", "gone.csv", "--json", "report.json")
    assert (done.returncode, done.report["verdict"]) == (2, "fail")


@pytest.mark.parametrize(
    ("name", "text"), [("mine.json", FORMS["json"]), ("mine.csv", sheet())], ids=["json", "csv"]
)
def test_verify_points_here(cli, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    done = cli("verify", name)
    (error,) = done.stderr.splitlines()
    assert (done.returncode, "patchwork-ref table" in error) == (2, True)


GUIDE = (ROOT / "docs" / "patch-tables.md").read_text("utf-8")


@pytest.mark.parametrize(
    "block", re.findall(r"```(?:csv|json|yaml)\n(.*?)```", GUIDE, re.S), ids=["csv", "json", "yaml"]
)
def test_the_guides_tables_hold_real_patches(read, block):
    assert {failure.actual for failure in check_table("mine", read(block), ORIGINAL).failures} == {"nothing"}


def test_the_guides_three_lines_print_a_table(read, capsys):
    patches = [
        SimpleNamespace(price=r.cost, time=r.time, buttons=r.income, grid=matrix(r.shape)) for r in ROWS
    ]
    exec(re.search(r"```python\n(.*?)```", GUIDE, re.S)[1], {"PATCHES": patches})
    assert check_table("mine", read(capsys.readouterr().out), ORIGINAL).holds
