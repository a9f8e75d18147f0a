"""Group rules and `in_table` agree with a naive reference in decimals, however the work is divided."""

from collections import defaultdict
from decimal import Decimal
from random import Random
from statistics import median

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

# Each rule, and its verdict on a group's amounts, of which there is at least one.
RULES = {
    "sum(amount) <= 0.3": lambda xs: sum(xs) <= Decimal("0.3"),
    "mean(amount) >= 0.15": lambda xs: sum(xs) >= Decimal("0.15") * len(xs),
    "median(amount) > 0.15": lambda xs: median(xs) > Decimal("0.15"),
    "max(amount) - min(amount) < 0.2": lambda xs: max(xs) - min(xs) < Decimal("0.2"),
    "count_distinct(amount) == count(amount) + 0 * sum(amount)": lambda xs: len(set(xs)) == len(xs),
    "count_if(amount > 0.1) > max(amount)": lambda xs: sum(x > Decimal("0.1") for x in xs) > max(xs),
}
AMOUNTS = [None, *map(Decimal, ["-0.10", "0.05", "0.10", "0.15", "0.20", "0.30"])]
COUNTS = ["passed", "failed", "unknown", "filtered"]


def write_table(weir, name, **columns):
    if name.endswith(".parquet"):
        pq.write_table(pa.table(columns), weir.folder / name, row_group_size=40_000)
    else:
        rows = [columns, *zip(*columns.values(), strict=True)]
        weir.write(name, "".join(",".join("" if c is None else str(c) for c in row) + "\n" for row in rows))


def verdict(rule, selected):
    amounts = [amount for amount in selected if amount is not None]
    if not amounts:
        return "unknown" if selected else "filtered"
    return "passed" if rule(amounts) else "failed"


def ways(random):
    """Each format, with options that must not change a result."""
    yield "t.csv", ["--threads", 1, "--memory", "1MB"]
    yield "t.parquet", ["--threads", random.randint(2, 3), "--batch-rows", random.choice([7, 100, 1024])]


# A thread turns to partitions once it has seen 50,000 groups.
@pytest.mark.parametrize(("seed", "rows", "keys"), [(1, 12, 4), (2, 60, 20), (3, 900, 300), (4, 130_000, 150_000)])
def test_group_rules(weir, seed, rows, keys):
    random = Random(seed)
    key = [random.randrange(keys) or None for _ in range(rows)]
    amount = random.choices(AMOUNTS, k=rows)
    keep = random.choices([0, 1], [1, 9], k=rows)
    groups = defaultdict(list)
    for k, x, kept in zip(key, amount, keep, strict=True):
        groups[k] += [x] * kept
    verdicts = {text: {k: verdict(rule, xs) for k, xs in groups.items()} for text, rule in RULES.items()}
    counts = [[list(found.values()).count(name) for name in COUNTS] for found in verdicts.values()]
    violations = [
        (row + 1, text) for row, k in enumerate(key) if keep[row] for text in RULES if verdicts[text][k] == "failed"
    ]

    for name, options in ways(random):
        write_table(weir, name, key=key, amount=amount, keep=keep)
        rules = [part for text in RULES for part in ("--expect", text)]
        options += ["--group-by", "key", "--where", "keep == 1", "--violations", "v.parquet"]
        report = weir.json("check", name, *rules, *options, status=(0, 1))
        assert [[check[count] for count in COUNTS] for check in report["checks"]] == counts
        assert list(zip(*pq.read_table(weir.folder / "v.parquet").to_pydict().values(), strict=True)) == violations


# Integers that lie close together are held as bits, and others in an index.
@pytest.mark.parametrize(("keys", "gap"), [(10, 1), (10, 9 * 10**17), (30_000, 3), (30_000, 1000)])
def test_in_table(weir, keys, gap):
    random = Random(keys)
    known = [random.randrange(-keys, keys) * gap for _ in range(keys)]
    sought = [random.randrange(-keys, keys) * gap or None for _ in range(keys + 50)]
    present = set(known)
    strays = [row + 1 for row, key in enumerate(sought) if key is not None and key not in present]
    for name, other in [("t.csv", "k.parquet"), ("t.parquet", "k.csv")]:
        write_table(weir, name, key=sought, filler=[0] * len(sought))
        write_table(weir, other, id=known)
        rule = ["--expect", "in_table(key, 'k', 'id')", "--with", f"k={other}"]
        report = weir.json("check", name, *rule, "--violations", "v.parquet", status=1)
        assert report["checks"][0]["unknown"] == sought.count(None)
        assert pq.read_table(weir.folder / "v.parquet")["row"].to_pylist() == strays


def test_a_metric_with_too_many_groups_leaves_the_other_checks_running(weir):
    write_table(weir, "t.csv", key=range(10_001))
    rules = ["--expect", "postgroup: return true", "--expect", "count() == 1"]
    metric, other = weir.json("check", "t.csv", "--group-by", "key", *rules, status=2)["checks"]
    assert "limited to 10,000 groups" in metric["error"]["message"]
    assert other["passed"] == 10_001


def test_a_sum_of_cents_stays_exact_past_64_bits(weir):
    amount, rows = Decimal("-999999999.99"), 950_000
    weir.write("t.csv", "amount\n" + f"{amount}\n" * rows + "0.000001\n")
    total = amount * rows + Decimal("0.000001")
    assert weir.json("check", "t.csv", "--expect", f"sum(amount) == {total}", "--threads", 1)["status"] == "passed"
