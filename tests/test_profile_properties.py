"""`weir profile` against a plain Python reference, on seeded random tables."""

import bisect
import csv
import io
import itertools
import random
import re
import shlex
import statistics
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

PERCENTS = (1, 5, 25, 50, 75, 95, 99)
OTHER_RESOURCES = ("--threads", 3, "--batch-rows", 97, "--block-bytes", 4096)


def as_csv(columns):
    text = io.StringIO()
    csv.writer(text).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue()


def random_table(seed, rows):
    rng = random.Random(seed)

    def column(draw, holes=0.1):
        return [None if rng.random() < holes else draw() for _ in range(rows)]

    return {
        "id": rng.sample(range(10 * rows), rows),
        "part": column(lambda: rng.choice("ab")),
        "small": column(lambda: rng.randint(-5, 40)),
        "far": column(lambda: float(Decimal(10**12) + Decimal(rng.randrange(10**7)) / 100)),
        "wild": column(lambda: rng.gauss(0, 1) * 10.0 ** rng.randint(-30, 30)),
        "word": column(lambda: "w" + "".join(rng.choices("abÉZ19- ", k=rng.randint(0, 14)))),
        "skewed": column(lambda: 7 if rng.random() < 0.2 else rng.randrange(10**9), holes=0),
    }


def pattern(text):
    return "".join("9" if c.isdigit() else "A" if c.isupper() else "a" if c.islower() else c for c in text)


def meant(value):
    """A double stands for its shortest spelling."""
    return Fraction(repr(value)) if isinstance(value, float) else value


def commonest(values):
    return sorted(Counter(values).items(), key=lambda entry: (-entry[1], entry[0]))[:20]


def check_always_exact(found, cells):
    values = sorted(cell for cell in cells if cell is not None)
    assert (found["missing"], found["min"], found["max"]) == (len(cells) - len(values), values[0], values[-1])
    if found["kind"] == "number":
        exact = [Fraction(meant(value)) for value in values]
        assert found["mean"] == pytest.approx(float(statistics.mean(exact)), rel=1e-13, abs=0)
        assert found["stddev"] == pytest.approx(statistics.stdev(exact), rel=1e-13, abs=0)
        return values
    lengths = [len(value) for value in values]
    assert found["lengths"] == {"min": min(lengths), "max": max(lengths), "mean": sum(lengths) / len(lengths)}
    assert found["padded"] == sum(value != value.strip() for value in values)
    if "patterns" not in found["estimated"]:
        assert [(entry["pattern"], entry["count"]) for entry in found["patterns"]] == commonest(map(pattern, values))
    return values


def bars(values, edges):
    starts = [0, *(bisect.bisect_left(values, edge) for edge in edges[1:-1]), len(values)]
    return [end - start for start, end in itertools.pairwise(starts)]


def check_exact(found, cells):
    values = check_always_exact(found, cells)
    assert (found["estimated"], found["distinct"]) == ([], len(set(values)))
    assert found["key"] == (len(set(values)) == len(cells))
    listed = [(meant(entry["value"]), entry["count"]) for entry in found["commonest"]]
    assert listed == [(meant(value), count) for value, count in commonest(values)]
    if found["kind"] == "number":
        cuts = statistics.quantiles(values, n=100, method="inclusive")
        assert found["quantiles"] == {f"p{p}": pytest.approx(cuts[p - 1], rel=1e-12, abs=0) for p in PERCENTS}
        assert found["histogram"]["counts"] == bars(values, found["histogram"]["edges"])


def check_estimated(found, cells, distinct_error, rank_error):
    values = check_always_exact(found, cells)
    assert "distinct" in found["estimated"]
    assert found["distinct"] == pytest.approx(len(set(values)), rel=distinct_error)
    assert found["key"] == (len(set(values)) == len(cells))
    slack = rank_error * len(values)
    counts = Counter(values)
    assert all(abs(entry["count"] - counts[entry["value"]]) <= slack for entry in found["commonest"])
    if found["kind"] == "number":
        for p in PERCENTS:
            cut, rank = found["quantiles"][f"p{p}"], len(values) * p / 100
            assert bisect.bisect_left(values, cut) - slack <= rank <= bisect.bisect_right(values, cut) + slack
        assert found["histogram"]["counts"] == pytest.approx(bars(values, found["histogram"]["edges"]), abs=slack)


def profile_every_way(weir, table):
    """The profile, which must not depend on threads, batches or the format."""
    weir.write("t.csv", as_csv(table))
    pq.write_table(pa.table(table), weir.folder / "t.parquet", row_group_size=len(table["id"]) // 3)
    report = weir.json("profile", "t.csv", "--by", "part", "--threads", 1)
    for name in ("t.csv", "t.parquet"):
        assert weir.json("profile", name, "--by", "part", *OTHER_RESOURCES) == report | {"name": name}
    return report


def cells_of(table, group, column):
    return [
        cell for cell, part in zip(table[column["name"]], table["part"], strict=True) if part == group["by"]["part"]
    ]


@pytest.mark.parametrize("seed", range(6))
def test_few_values_are_described_exactly(weir, seed):
    table = random_table(seed, 200 + 250 * seed)
    report = profile_every_way(weir, table)
    assert [column["name"] for column in report["columns"]] == list(table)
    for column in report["columns"]:
        check_exact(column, table[column["name"]])
    assert {group["by"]["part"]: group["rows"] for group in report["groups"]} == Counter(table["part"])
    for group in report["groups"]:
        for column in group["columns"]:
            check_exact(column, cells_of(table, group, column))


def test_many_values_are_estimated_within_the_stated_error(weir):
    table = random_table(0, 120_000)
    report = profile_every_way(weir, table)
    for column in report["columns"]:
        if column["name"] in ("part", "small"):
            check_exact(column, table[column["name"]])
        else:
            check_estimated(column, table[column["name"]], 0.012, 0.015)
    assert [entry["value"] for entry in report["columns"][-1]["commonest"]] == [7]
    for column in report["groups"][-1]["columns"]:
        if column["name"] != "small":
            check_estimated(column, cells_of(table, report["groups"][-1], column), 0.05, 0.05)


@pytest.mark.parametrize(("values", "estimated"), [(65_536, False), (65_537, True)])
def test_the_limit_is_on_all_threads_together(weir, values, estimated):
    weir.write("t.csv", as_csv({"n": range(values)}))
    assert bool(weir.json("profile", "t.csv", *OTHER_RESOURCES)["columns"][0]["estimated"]) == estimated


def test_too_many_groups_are_refused(weir):
    weir.write("t.csv", as_csv({"n": range(1001)}))
    for resources in ((), OTHER_RESOURCES):
        assert "more than 1,000 groups" in weir.run("profile", "t.csv", "--by", "n", *resources, status=2).stderr


def test_pasted_suggestions_find_the_planted_faults(weir):
    rows = range(400)
    table = {
        "id": [1000 + i for i in rows],
        "unit price": [f"{i % 70}.5" for i in rows],
        "it's": [("O'Hara", '$5 "off"!', "a\\b")[i % 3] for i in rows],
        "status": [("Open", "Closed")[i % 2] for i in rows],
        "phone": [f"555-{i % 90:04}" for i in rows],
        "email": [f"user{i % 90}@example.com" for i in rows],
        "day": [f"{13 + i % 15}/03/2021" for i in rows],
        "paid": [("true", "false")[i % 2] for i in rows],
    }
    faults = {"unit price": "ten", "status": "OPEN", "phone": "5550100", "email": " u", "day": "soon", "paid": "eh"}
    for row, (name, cell) in enumerate(faults.items()):
        table[name][row] = cell
    weir.write("t.csv", as_csv(table))

    advice = weir.json("profile", "t.csv", "--suggest")
    assert {doubt["column"] for doubt in advice["doubts"]} == set(faults)
    pasted = re.search(r"^  --expect .*", weir.run("profile", "t.csv", "--suggest").stdout, re.S | re.M)[0]
    checks = weir.json("check", "t.csv", *shlex.split(pasted.replace("\\\n", "")), status=1)["checks"]
    assert [check["name"] for check in checks] == [suggestion["rule"] for suggestion in advice["suggestions"]]
    assert {check["status"] for check in checks} == {"passed", "failed"}
    failed = {s["name"]: check["failed"] for s, check in zip(advice["suggestions"], checks, strict=True)}
    assert {name for name, count in failed.items() if count} == {
        *("unit_price_is_number", "unit_price_in_range", "status_known", "phone_form", "email_is_email"),
        *("email_trimmed", "day_is_date", "day_in_range", "paid_is_boolean"),
    }
    assert (max(failed.values()), failed["id_unique"], failed["it_s_known"]) == (1, 0, 0)
