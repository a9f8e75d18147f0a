"""The stored format of published versions, publishing under stress, and the example."""

import datetime
import decimal
import json
import re
import shlex
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import PROGRAM

ROOT = Path(__file__).parent.parent
# It is never regenerated.
FORMAT_1 = (ROOT / "tests/published/format_1.yml").read_text()
LOANS = "id,score,state\n1,750,MA\n2,700,TX\n3,600,ZZ\n"


def lookup_project(source, key_type, value_type):
    variables = {"k": key_type, "v": {"type": value_type, "direction": "out"}}
    rules = {"then": "v = lookup('l', k)"}
    return json.dumps(
        {"lookups": {"l": source}, "rulesets": {"s": {"kind": "assignment", "variables": variables, "rules": rules}}}
    )


def assert_version_agrees(weir, rows):
    weir.run("publish", "s")
    draft = weir.json("apply", "s", "in.csv")["rows"]
    assert sum(row["v"] is not None for row in draft) == rows
    assert weir.json("apply", "s@1.0", "in.csv")["rows"] == draft


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_format_1_opens(weir, line_end):
    weir.write("v.yml", FORMAT_1.replace("\n", line_end))
    weir.write("loans.csv", LOANS)
    rows = weir.json("apply", "v.yml", "loans.csv")["rows"]
    assert [(row["tier"], row["region"]) for row in rows] == [("A", "EAST"), ("W", "SOUTH"), ("C", None)]
    assert [test["status"] for test in weir.json("test", "v.yml")["tests"]] == ["passed"] * 2
    weir.write(".weir/published/review@1.0.yml", FORMAT_1)
    assert weir.json("apply", "live", "loans.csv")["rows"] == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FORMAT_1.replace("published_format: 1", "published_format: 2"), "is in format 2"),
        (FORMAT_1.replace("740", "741"), "has been changed"),
        (FORMAT_1[: FORMAT_1.index("lookups:")], "cut short"),
        (FORMAT_1 + "udfs: more.eel\n", "has been changed"),
    ],
    ids=["later", "edited", "cut", "extended"],
)
def test_other_files_are_refused(weir, text, message):
    weir.write("v.yml", text)
    weir.write("loans.csv", LOANS)
    assert message in weir.run("apply", "v.yml", "loans.csv", status=2).stderr


@pytest.mark.parametrize(
    ("value_type", "values"),
    [
        ("string", ["null", " a: #b ", 'x\n"\\\r\x04', "\u2028é\ufeff😀", "007", "${HOME}"]),
        ("integer", [2**63 - 1, -(2**63), 0]),
        ("string", [3.0, 0.1, 1e300, 5e-324, float("-inf")]),
        ("string", [decimal.Decimal("12345678901234567890.10"), decimal.Decimal("1.50")]),
        ("date", [datetime.date(1, 1, 1), datetime.date(2024, 2, 29)]),
        ("datetime", [datetime.datetime(2024, 1, 2, 3, 4, 5, 6, datetime.UTC)]),
        ("boolean", [True, False]),
    ],
)
def test_typed_lookups_freeze_exactly(weir, value_type, values):
    pq.write_table(pa.table({"k": range(len(values) + 1), "v": [*values, None]}), weir.folder / "l.parquet")
    weir.write("weir.yml", lookup_project({"path": "l.parquet"}, "integer", value_type))
    weir.write("in.csv", "k\n" + "".join(f"{key}\n" for key in range(10)))
    assert_version_agrees(weir, len(values))


@pytest.mark.parametrize(("lookup", "found"), [("k;v\n03/04/2024;1.234,5\n25/12/2024;NA\n", 1), ("k;v\n", 0)])
def test_text_lookups_keep_how_they_are_read(weir, lookup, found):
    weir.write("l.csv", lookup)
    weir.write("weir.yml", lookup_project({"path": "l.csv", "decimal": "comma", "delimiter": ";"}, "date", "real"))
    weir.write("in.csv", "k\n2024-04-03\n2024-03-04\n2024-12-25\n")
    assert_version_agrees(weir, found)


def test_a_lookup_too_large_is_refused(weir):
    weir.write("l.csv", "k,v\n" + "".join(f"{key},{'x' * 10_000}\n" for key in range(3500)))
    weir.write("weir.yml", lookup_project({"path": "l.csv"}, "integer", "string"))
    assert "too large to publish" in weir.run("publish", "s", status=2).stderr
    assert weir.json("versions")["versions"] == []


@pytest.fixture
def project(weir):
    weir.write("l.csv", "k,v\n" + "".join(f"{key},v{key}\n" for key in range(2000)))
    weir.write("in.csv", "k\n1999\n")
    weir.write("weir.yml", lookup_project({"path": "l.csv"}, "integer", "string"))
    return weir


def test_publishes_at_once_take_turns(project):
    def publish(number):
        return project.run("publish", "s", "--note", number, *["--name", "live"] * (number % 2), status=(0, 2))

    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(publish, range(8)))
    assert ["stands for s@" in run.stderr for run in runs if run.returncode] == [True] * 3
    versions = project.json("versions")["versions"]
    assert [each["version"] for each in versions] == ["1.0", "1.1", "1.2", "1.3", "1.4"]
    assert {int(each["note"]) for each in versions} == {n for n, run in enumerate(runs) if run.returncode == 0}


def test_a_killed_publish_leaves_only_whole_versions(project):
    start = time.monotonic()
    project.run("publish", "s")
    whole = time.monotonic() - start
    for step in range(12):
        with subprocess.Popen([PROGRAM, "publish", "s"], cwd=project.folder, stdout=subprocess.DEVNULL) as process:
            time.sleep(whole * step / 12)
            process.kill()
    project.run("publish", "s")
    for minor, each in enumerate(project.json("versions")["versions"]):
        assert each["version"] == f"1.{minor}"
        assert project.json("apply", f"s@1.{minor}", "in.csv")["rows"][0]["v"] == "v1999"


def test_the_example_as_its_readme_tells_it(weir):
    for name in ("rule-sets", "contacts"):
        shutil.copytree(ROOT / "examples" / name, weir.folder / "examples" / name, ignore=shutil.ignore_patterns(".*"))
    (weir.folder / "build").mkdir()
    commands = re.findall(r"^build/weir (.*)", weir.read("examples/rule-sets/README.md"), re.M)
    tested, published, validated, applied, _, elsewhere = (weir.json(*shlex.split(line)) for line in commands)
    assert len(tested["tests"]) == len(validated["tests"]) == published["tests"] == 3
    assert [row["Name"] for row in applied["rows"]] == ["Zoë Lindqvist"]
    assert elsewhere["rows"] == applied["rows"]
