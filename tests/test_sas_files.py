"""Reading SAS data sets and transport files."""

import csv
import io
import random

import pandas as pd
import pyreadstat
import pytest
from sas7bdat_builder import HEADER_SIZE, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252, Builder, Variable

PEOPLE = [Variable("id"), Variable("name", "$", 30), Variable("score", width=4)]
ROWS = [(n, f"n{n}".encode(), n / 2) for n in range(700)]
LAYOUTS = pytest.mark.parametrize(
    "layout",
    [{"word": w, "order": o, "compressed": c} for w in (4, 8) for o in "<>" for c in (False, True)],
    ids=str,
)


def convert(weir, name, *options, status=0):
    weir.write("copy.eel", "")
    return weir.run("eel", "copy.eel", name, *options, status=status)


def cells(weir, name, *options):
    return list(csv.reader(io.StringIO(convert(weir, name, *options).stdout)))[1:]


def refusal(weir, name, *options):
    return convert(weir, name, *options, status=2).stderr


def spelled(rows):
    return [[str(n), name.decode(), f"{score:g}"] for n, name, score in rows]


def transport(weir, columns, version=5, table="T", **options):
    path = weir.folder / "t.xpt"
    pyreadstat.write_xport(pd.DataFrame(columns), str(path), table_name=table, file_format_version=version, **options)
    return path.read_bytes()


@LAYOUTS
def test_every_layout_reads_as_it_does_in_pandas(weir, layout):
    weir.write("t.sas7bdat", Builder(PEOPLE, **layout).file(ROWS))
    assert list(pd.read_sas(weir.folder / "t.sas7bdat").itertuples(index=False, name=None)) == ROWS
    assert cells(weir, "t.sas7bdat") == spelled(ROWS)


@LAYOUTS
@pytest.mark.parametrize("deleted", [{0, 7, 8, 699, *range(200, 450, 3)}, set(range(700))], ids=["some", "all"])
def test_deleted_rows_do_not_appear(weir, layout, deleted):
    weir.write("t.sas7bdat", Builder(PEOPLE, **layout).file(ROWS, deleted))
    assert cells(weir, "t.sas7bdat") == spelled(row for row in ROWS if row[0] not in deleted)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize(("stated", "message"), [(0, "damaged"), (1, "are deleted"), (3, "are deleted")])
def test_marks_that_disagree_with_the_count_of_deleted_rows_are_refused(weir, compressed, stated, message):
    weir.write("t.sas7bdat", Builder(PEOPLE, compressed=compressed).file(ROWS, {5, 300}, stated))
    assert message in refusal(weir, "t.sas7bdat")


def test_moved_rows_are_refused(weir):
    data = bytearray(Builder(PEOPLE, compressed=True).file(ROWS))
    data[HEADER_SIZE + 4096 + 40 + 16] = 3
    weir.write("t.sas7bdat", data)
    assert "moved" in refusal(weir, "t.sas7bdat")


@pytest.mark.parametrize(("rule", "passed"), [("score * 2 == id", 698), ("name == 'n9'", 1), ("1 == 1", 698)])
def test_a_check_reads_only_some_columns(weir, rule, passed):
    weir.write("t.sas7bdat", Builder(PEOPLE).file(ROWS, {3, 500}))
    assert weir.json("check", "t.sas7bdat", "--expect", rule, status=(0, 1))["checks"][0]["passed"] == passed


def test_no_rows(weir):
    weir.write("t.sas7bdat", Builder(PEOPLE).file([]))
    assert convert(weir, "t.sas7bdat").stdout == "id,name,score\n"


def test_blank_text_and_special_values_are_missing(weir):
    weir.write("t.sas7bdat", Builder(PEOPLE).file([(None, b"", "A"), ("_", b" x", "Z")]))
    assert cells(weir, "t.sas7bdat") == [["", "", ""], ["", " x", ""]]


@pytest.mark.parametrize(
    ("formats", "number", "expected"),
    [
        ("DATE DATE9 yymmdd10 DDMMYYS10 MMDDYYN8 MONYY7 YYQRC WEEKDATX WORDDATE", 3654.5, "1970-01-02"),
        ("E8601DA10 B8601DA IS8601DA NLDATEYM DEUDFWKX EURDFDD MINGUO JULIAN YEAR4", -1, "1959-12-31"),
        ("DATETIME DATETIME22.3 DATEAMPM DTDATE9 E8601DT B8601DN NLDATM FRADFDT", 86_401.25, "1960-01-02 00:00:01.25"),
        ("DATETIME", 2_000_000_000.000001, "2023-05-18 03:33:20.000001"),
        ("E8601DZ B8601DX", 61, "1960-01-01 00:01:01Z"),
        ("TIME TIME12.2 TOD HHMM MMSS E8601TM NLTIME", 61_446.25, "17:04:06.25"),
        ("TIME", -90_000, "-25:00:00"),
        ("BEST12 DOLLAR8.2 8.2 DATEFMT YEARS TIMES E", 12.5, "12.5"),
    ],
)
def test_the_format_says_what_a_number_is(weir, formats, number, expected):
    variables = [Variable(f"v{at}", name) for at, name in enumerate(formats.split())]
    weir.write("t.sas7bdat", Builder(variables).file([[number] * len(variables)]))
    assert [cell.replace("T", " ") for cell in cells(weir, "t.sas7bdat")[0]] == [expected] * len(variables)


@pytest.mark.parametrize(
    ("code", "codec", "text"),
    [
        (UTF_8, "utf-8", "é€語"),
        (WINDOWS_1252, "cp1252", "é€"),
        (WINDOWS_1251, "cp1251", "Юг"),
        (SHIFT_JIS, "cp932", "語"),
    ],
)
def test_the_declared_encoding(weir, code, codec, text):
    weir.write("t.sas7bdat", Builder(PEOPLE, encoding=code).file([(1, text.encode(codec), 1)]))
    assert cells(weir, "t.sas7bdat") == [["1", text, "1"]]


def test_an_encoding_that_hides_in_ascii(weir):
    weir.write("t.sas7bdat", Builder(PEOPLE).file([(1, "語".encode("iso2022_jp"), 1)]))
    assert cells(weir, "t.sas7bdat", "--encoding", "iso-2022-jp") == [["1", "語", "1"]]


def test_invalid_text_names_its_place_and_the_option(weir):
    weir.write("t.sas7bdat", Builder(PEOPLE).file([(1, b"a", 1), (2, b"caf\xe9", 2)]))
    message = refusal(weir, "t.sas7bdat")
    assert "row 2: the text of `name` is not valid UTF-8" in message
    assert "--encoding" in message
    assert cells(weir, "t.sas7bdat", "--encoding", "latin1")[1][1] == "café"


@pytest.mark.parametrize("kept", [0, 100, HEADER_SIZE, 5000, -4096, -1])
def test_a_truncated_data_set_is_refused(weir, kept):
    weir.write("t.sas7bdat", Builder(PEOPLE).file(ROWS)[:kept])
    assert "t.sas7bdat is " in refusal(weir, "t.sas7bdat")


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("stated", [0, 5, 699])
def test_a_file_that_states_too_few_rows_is_refused(weir, compressed, stated):
    builder = Builder(PEOPLE, compressed=compressed)
    sizes = [builder.pack("2W", builder.row_size, rows) for rows in (700, stated)]
    weir.write("t.sas7bdat", builder.file(ROWS).replace(*sizes))
    assert f"more rows than the {stated} " in refusal(weir, "t.sas7bdat")


def test_a_wiped_page_is_refused(weir):
    weir.write("t.sas7bdat", Builder(PEOPLE).file(ROWS)[:-4096] + bytes(4096))
    assert "but states 700" in refusal(weir, "t.sas7bdat")


@pytest.mark.parametrize("compressed", [False, True])
def test_damaged_page_heads_give_every_row_or_an_error(weir, compressed):
    whole = Builder(PEOPLE, compressed=compressed).file(ROWS, {9, 400})
    chance = random.Random(1)
    for _ in range(25):
        data = bytearray(whole)
        data[chance.randrange(HEADER_SIZE, len(data), 4096) + chance.randrange(24, 90)] = chance.randrange(256)
        weir.write("t.sas7bdat", data)
        done = convert(weir, "t.sas7bdat", status=(0, 2))
        assert done.returncode == 2 or done.stdout.count("\n") == 1 + 698


@pytest.mark.parametrize("version", [5, 8])
def test_transport_values(weir, version):
    columns = {"x": [0.0, -0.1, None], "day": [0, 3653, None], "name": ["é", "", "b"]}
    transport(weir, columns, version, variable_format={"day": "YYMMDD10."})
    assert cells(weir, "t.xpt") == [["0", "1960-01-01", "é"], ["-0.1", "1970-01-01", ""], ["", "", "b"]]


@pytest.mark.parametrize("version", [5, 8])
def test_a_transport_file_with_several_tables(weir, version):
    first = transport(weir, {"a": [1.0, 2.0]}, version, "ONE")
    weir.write("t.xpt", first + transport(weir, {"b": ["x"], "c": [3.0]}, version, "TWO")[240:])
    assert "--table: ONE, TWO" in refusal(weir, "t.xpt")
    assert "no table named `three`" in refusal(weir, "t.xpt", "--table", "three")
    assert cells(weir, "t.xpt", "--table", "one") == [["1"], ["2"]]
    assert cells(weir, "t.xpt", "--table", "TWO") == [["x", "3"]]


def test_blank_rows_too_long_to_be_filling_are_rows(weir):
    transport(weir, {"a": ["x" * 50, "", ""], "b": ["y" * 50, "", ""]})
    assert cells(weir, "t.xpt")[1:] == [["", ""], ["", ""]]


@pytest.mark.parametrize("kept", [0, 240, 640, -80, -1])
def test_a_truncated_transport_file_is_refused(weir, kept):
    weir.write("t.xpt", transport(weir, {name: [1.5] * 100 for name in "abc"})[:kept])
    assert "t.xpt is " in refusal(weir, "t.xpt")


def test_version_8_states_its_rows(weir):
    data = bytearray(transport(weir, {"a": [1.5] * 100}, 8))
    count = data.index(b"OBSV8") + 28
    data[count : count + 15] = b"100".rjust(15)
    weir.write("t.xpt8", data)
    assert len(cells(weir, "t.xpt8")) == 100
    weir.write("t.xpt8", data[:-80])
    assert "90 rows but states 100" in refusal(weir, "t.xpt8")


def test_cport_files_are_named(weir):
    weir.write("t.xpt", b"**COMPRESSED** " * 16)
    assert "PROC CPORT" in refusal(weir, "t.xpt")


def test_sas_files_are_not_written(weir):
    weir.write("t.csv", "a\n1\n")
    assert "cannot write them" in refusal(weir, "t.csv", "--out", "t.xpt")
