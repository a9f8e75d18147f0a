"""A check agrees with a naive reference, however the table is stored and the work is divided."""

import random
import re
from collections import Counter
from random import Random

import pytest
from random_tables import Unreadable, as_csv, as_parquet, csv_records, random_condition, random_rows

OUTPUTS = ["--violations", "violations.csv", "--failed-rows", "failed.csv", "--passed-rows", "passed.csv"]
COUNTS = ["passed", "failed", "unknown", "filtered", "unreadable"]


def unique(rows, *names):
    counts = Counter(tuple(row[name] for name in names) for row in rows)

    def value(row):
        key = tuple(row[name] for name in names)
        return None if set(key) == {None} else counts[key] == 1

    return f"unique({', '.join(names)})", value


class Scenario:
    """A random table and command line, with the verdicts that they should give."""

    def __init__(self, random, size):
        self.rows = random_rows(random, size)
        self.on_missing = random.choice(["unknown", "unknown", "fail", "pass"])
        floor = random.choice([None, -2])
        kept = [row for row in self.rows if floor is None or (row["count"] is not None and row["count"] > floor)]
        self.kept = {row["id"] for row in kept}
        rules = dict(random_condition(random) for _ in range(12))
        rules |= dict(unique(kept, *names) for names in (["code"], ["price"], ["day", "word", "weight"]))
        self.arguments = ["--on-missing", self.on_missing] + (["--where", f"count > {floor}"] if floor else [])
        self.verdicts = {}
        for text, rule in rules.items():
            good = random.random() < 0.5 or text.startswith("unique")
            self.arguments += ["--expect" if good else "--fail-when", text]
            self.verdicts[text] = [self.verdict(rule, good, row) for row in self.rows]

    def verdict(self, rule, good, row):
        if row["id"] not in self.kept:
            return "filtered"
        try:
            value = rule(row)
        except Unreadable:
            return "unreadable"
        if value is None:
            return {"unknown": "unknown", "fail": "failed", "pass": "passed"}[self.on_missing]
        return "passed" if value == good else "failed"

    def check(self, weir, table, *settings):
        """Compares a run with the reference. Gives its report, less the table's name, and its output files."""
        report = weir.json("check", table, *self.arguments, *OUTPUTS, *settings, status=1)
        for check, (text, verdicts) in zip(report["checks"], self.verdicts.items(), strict=True):
            counts = Counter(verdicts)
            counts["failed"] += counts["unreadable"]
            assert {name: check[name] for name in COUNTS} == {name: counts[name] for name in COUNTS}, (text, settings)
        files = {name: csv_records(weir.read(name))[1:] for name in OUTPUTS[1::2]}
        violations = [
            [str(row["id"]), text]
            for position, row in enumerate(self.rows)
            for text, verdicts in self.verdicts.items()
            if verdicts[position] in ("failed", "unreadable")
        ]
        assert files["violations.csv"] == violations, settings
        failed = {number: None for number, _ in violations}
        assert [record[0] for record in files["failed.csv"]] == list(failed)
        passed = [str(row["id"]) for row in self.rows if str(row["id"]) not in failed]
        assert [record[0] for record in files["passed.csv"]] == passed
        del report["tables"][0]["name"]
        return report, files


def random_settings(random):
    choices = {
        "--threads": [1, 2, 5],
        "--batch-rows": [1, 3, 64, 65, 5000],
        "--block-bytes": [16, 100, 1000, 100000],
        "--memory": ["1KB", "1GB"],
    }
    return [word for option, values in choices.items() for word in (option, random.choice(values))]


def random_layout(random):
    return {
        "use_dictionary": random.choice([True, False, ["word", "price", "dirty"]]),
        "dictionary_pagesize_limit": random.choice([64, 1 << 20]),  # A small one falls back to plain midway.
        "data_page_size": random.choice([1, 200, 1 << 20]),
        "write_batch_size": random.choice([1, 7, 1024]),
        "row_group_size": random.choice([9, 100, 10000]),
        "data_page_version": random.choice(["1.0", "2.0"]),
        "compression": random.choice(["none", "snappy", "zstd", "gzip", "lz4"]),
        "store_decimal_as_integer": random.choice([True, False]),
    }


@pytest.mark.parametrize("seed", range(10))
def test_csv_under_any_settings(weir, seed):
    random = Random(seed)
    scenario = Scenario(random, random.choice([65, 300]))
    weir.write("t.csv", as_csv(scenario.rows))
    usual = scenario.check(weir, "t.csv")
    for _ in range(3):
        assert scenario.check(weir, "t.csv", *random_settings(random)) == usual


@pytest.mark.parametrize("seed", range(100, 110))
def test_parquet_in_any_layout(weir, seed):
    random = Random(seed)
    scenario = Scenario(random, random.choice([65, 300]))
    weir.write("t.parquet", as_parquet(scenario.rows))
    usual = scenario.check(weir, "t.parquet")
    for _ in range(3):
        layout = random_layout(random)
        weir.write("t.parquet", as_parquet(scenario.rows, **layout))
        assert scenario.check(weir, "t.parquet", *random_settings(random)) == usual, layout


def test_parquet_delta_and_split_encodings(weir):
    scenario = Scenario(Random(200), 300)
    encodings = {
        "id": "DELTA_BINARY_PACKED",
        "day": "DELTA_BINARY_PACKED",
        "price": "DELTA_BYTE_ARRAY",
        "weight": "BYTE_STREAM_SPLIT",
        "word": "DELTA_LENGTH_BYTE_ARRAY",
        "code": "DELTA_BYTE_ARRAY",
        "flag": "RLE",
    }
    pages = {"data_page_size": 200, "write_batch_size": 50}
    weir.write("t.parquet", as_parquet(scenario.rows, use_dictionary=False, column_encoding=encodings, **pages))
    assert scenario.check(weir, "t.parquet") == scenario.check(weir, "t.parquet", "--batch-rows", 7)


def test_unique_gives_the_same_rows_when_it_spills(weir):
    random = Random(300)
    # Each partition of each thread fills a buffer before it spills, so this takes several megabytes of keys.
    keys = [f"customer-{random.randrange(200_000)}" * 20 for _ in range(30_000)]
    weir.write("t.csv", "key\n" + "\n".join(keys) + "\n")
    counts = Counter(keys)
    expected = [str(row) for row, key in enumerate(keys, 1) if counts[key] > 1]
    command = ["check", "t.csv", "--expect", "unique(key)", "--violations", "v.csv", "--threads", 2]
    spill = weir.inside("spill")
    for memory in ("1GB", "1KB"):
        report = weir.json(*command, "--memory", memory, status=1, env={"TMPDIR": str(spill.folder)})
        assert report["checks"][0]["repeats"]["surplus"] == len(keys) - len(counts)
        assert [row for row, _ in csv_records(weir.read("v.csv"))[1:]] == expected
    assert spill.files() == {}
    # Only a run that spills needs the temporary folder, which shows that the small limit made it spill.
    weir.run(*command, "--memory", "1GB", status=1, env={"TMPDIR": "absent"})
    weir.run(*command, "--memory", "1KB", status=2, env={"TMPDIR": "absent"})


def test_like_agrees_with_a_regular_expression(weir):
    draw = random.Random(1)
    pieces = {"a": "a", "b": "b", "é": "é", "%": ".*", "_": ".", "\\%": "%"}
    lines = ["text,pattern,fits"]
    for _ in range(5000):
        text = "".join(draw.choices("aabé%", k=draw.randint(1, 7)))
        pattern = draw.choices([*pieces, "%"], k=draw.randint(1, 5))
        fits = re.fullmatch("".join(pieces[piece] for piece in pattern), text) is not None
        lines.append(f"{text},{''.join(pattern)},{fits}")
    weir.write("t.csv", "\n".join(lines) + "\n")
    assert weir.json("check", "t.csv", "--expect", "like(text, pattern) == fits")["checks"][0]["passed"] == 5000
