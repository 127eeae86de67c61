import csv
import io
import json
from random import Random

import pytest

from patchwork_ref import InputError, load_ruleset
from patchwork_ref.conformance.table import check_table
from patchwork_ref.formats.rulesets import ruleset_to_json
from patchwork_ref.formats.tables import Row, read_rows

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
    def read(text, encoding="utf-8"):
        (tmp_path / "mine").write_bytes(text.encode(encoding))
        return read_rows(str(tmp_path / "mine"))

    return read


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
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_form_reads_the_same(read, form, encoding):
    assert read(FORMS[form], encoding) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,buttons,time,income,shape\n1,2,1,0,##", "line 1: is 'buttons' the cost or the income"),
        ('[{"cost": 2, "time": 1, "Buttons": 0, "shape": ["##"]}]', "entry 1: is 'Buttons' the cost or the"),
        ("id,cost,income,shape\n1,2,0,##", "line 1: `time` is missing"),
        ("cost,price,time,income,shape", "both 'cost' and 'price' give the cost"),
        (f"{HEADER}\n\n1,2.5,1,0,##", "line 3: the cost is '2.5'"),
        (f"{HEADER}\n1,2,1,,##", "line 2: the income is ''"),
        (f"{HEADER}\n1,2,1,0,[[1,1]]", "line 2: it has more cells than the header"),
        (f"{HEADER}\n1,2,1,0, #/##", "line 2: the shape is"),
        (f"{HEADER}\n1,2,1,0,../..", "line 2: the shape is"),
        (f"{HEADER}\n1,2,1,0,{'#' * 10}", "larger than the quilt"),
        (f"{HEADER}\n1,2,1,0,##\n1,2,2,0,###", "line 3: an earlier entry has the id '1'"),
        (HEADER + "\n,2,1,0,##" * 201, "line 202: the table is over the limit"),
        (HEADER, "has no entries"),
        ("1,2,1,0,##", "no header"),
        ("[[2, 1, 0]]", "an entry is a JSON object"),
        ('[{"cost": 2', "cut off"),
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


def test_a_row_that_is_there_twice_is_extra():
    report = check_table("mine", [row._replace(id=None) for row in (*ROWS, ROWS[4])], ORIGINAL)
    assert [(failure.rule, failure.expected) for failure in report.failures] == [("patch.ids", "nothing")]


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
    assert "p7" in done.stdout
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
