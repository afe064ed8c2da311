import gzip

import numpy as np
import polars as pl
import pytest

from pipeline.errors import SidelineError
from pipeline.soccer.match import Pitch
from pipeline.soccer.table_units import TableUnits
from tests.support.matches import add_match, add_table, full_rows

HEADER = "period,time_s,team,player,x,y"
SAVED_AS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "Windows, with a byte-order mark": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "Macintosh line ends": lambda text: text.replace("\n", "\r"),
    "a title and empty rows": lambda text: f"Cup final\n\n{text}\n,,,,,,\n",
    "capitals and spaces": lambda text: text.replace("time_s", "Time (s)").upper().replace(",", ", "),
    "true minus signs": lambda text: text.replace("-", "−"),
    "the header again": lambda text: text + text,
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(project, tmp_path, form):
    (tmp_path / "saved.csv").write_bytes(SAVED_AS[form](full_rows(1).write_csv()).encode())
    assert add_match(project, tmp_path / "saved.csv") == add_table(project, full_rows(1))


def test_gzip_and_parquet_are_the_same_match(project, tmp_path):
    (rows := full_rows(1)).write_parquet(tmp_path / "m.parquet")
    (tmp_path / "m.csv.gz").write_bytes(gzip.compress(rows.write_csv().encode()))
    assert add_match(project, tmp_path / "m.parquet") == add_match(project, tmp_path / "m.csv.gz")


def test_other_units_are_refused_until_the_user_states_them(project, tmp_path):
    rows = full_rows(1)
    rows.with_columns(x=(pl.col("x") + 50) * 100, y=(pl.col("y") + 32) * 100).write_csv(path := tmp_path / "cm.csv")
    with pytest.raises(SidelineError, match="--pitch, --origin, --unit"):
        add_match(project, path)
    matches = add_match(project, path, units=TableUnits(Pitch(100, 64), "corner", "cm")), add_table(project, rows)
    np.testing.assert_allclose(*(project.matches.file(m.id).positions(1, slice(None)).xy for m in matches), atol=1e-4)


def test_two_matches_of_one_name_are_told_apart(project):
    assert [add_table(project, full_rows(n), "1. FC").name for n in (1, 2)] == ["1. FC", "1. FC (2)"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no positions"),
        ("period,time_s,team,player,x\n1,0,a,1,2", "no column named y"),
        (f"{HEADER}\n1,0,a,1,2,3\n1,0,a,2,far,3", r"row 3 has a value of x that is not a number \(far\)"),
        (f"{HEADER}\n1,,a,1,2,3", "row 2 has no time_s"),
        (f"{HEADER}\n1,0,a,,2,3", "row 2 has no player"),
        (f"{HEADER}\n0,0,a,1,2,3", "row 2 has a period"),
        (f"{HEADER}\n1,0,a,1,2,5,3,5", "decimal commas"),
        (f"{HEADER}\n1,0,a,1,2,3\n1,0,b,1,2,3\n1,0,c,1,2,3", "more than two teams"),
        (f"{HEADER}\n1,0,Köln,1,2,3", "is not UTF-8"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(project, tmp_path, text, cause):
    (tmp_path / "m.csv").write_text(text, encoding="latin-1")
    with pytest.raises(SidelineError, match=cause):
        add_match(project, tmp_path / "m.csv")


def test_a_name_is_one_team_or_player_however_its_accents_and_spaces_are_stored(project):
    def named(team, player):
        return full_rows(1).with_columns(pl.col("team", "possession", "player").replace({"home": team, "h2": player}))

    composed, apart = named("FC K\u00f6ln", "Jos\u00e9"), named("FC\u00a0Ko\u0308ln", "Jose\u0301")
    assert add_table(project, pl.concat([composed[::2], apart[1::2]])) == add_table(project, composed)
