"""Random rule sets against a model of their order of evaluation, and grids from nested Parquet."""

import itertools
import json
import operator
import random
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TESTS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
ROWS = [{"a": a, "b": b} for a, b in itertools.product([None, 0, 1, 2, 3], repeat=2)]


def holds(condition, row):
    name, test, limit = condition.split()
    return row[name] is not None and TESTS[test](row[name], int(limit))


def random_rules(rng, joints, names):
    rules = []
    for number in range(rng.randint(1, 8)):
        follows_condition = rules and rules[-1].keys() & {"if", "else_if", "or"}
        joint = rng.choice([j for j in joints if follows_condition or j in ("if", None)])
        rule = {"name": f"r{number}"}
        if joint:
            rule[joint] = joint == "else" or f"{rng.choice(names)} {rng.choice(list(TESTS))} {rng.randrange(4)}"
        rules.append(rule)
    return rules


def random_assignments(rng, included):
    rules = random_rules(rng, ["if", "else_if", "else", "or", None], "abn")
    for rule in rules:
        if "or" not in rule:
            rule |= {"then": f"n = n + {rng.randint(1, 3)}", "return": rng.random() < 0.15}
            if included and rng.random() < 0.25:
                rule["include"] = included.pop()
    variables = {"a": "integer", "b": "integer", "n": {"type": "integer", "initial": 0, "direction": "out"}}
    return {"kind": "assignment", "variables": variables, "rules": rules}


def alternatives(rules):
    """Each rule with the `or` rules after it."""
    groups = []
    for rule in rules:
        if "or" not in rule:
            groups.append([])
        groups[-1].append(rule)
    return groups


def fires(rule, row):
    return all(holds(rule[joint], row) for joint in rule.keys() & {"if", "else_if", "or"})


def assign(sets, name, row, fired):
    is_settled = False
    for group in alternatives(sets[name]["rules"]):
        head = group[0]
        if is_settled and head.keys() & {"else_if", "else"}:
            continue
        first = next((rule for rule in group if fires(rule, row)), None)
        is_settled = first is not None
        if not is_settled:
            continue
        fired.append(first["name"] if name == "main" else f"{name}.{first['name']}")
        row["n"] += int(head["then"].split()[-1])
        if "include" in head:
            assign(sets, head["include"], row, fired)
        if head["return"]:
            return


def apply(weir, sets, *options):
    weir.write("weir.yml", json.dumps({"rulesets": sets}))
    pq.write_table(pa.Table.from_pylist(ROWS), weir.folder / "t.parquet", row_group_size=4)
    return weir.json("apply", "main", "t.parquet", "--threads", 3, *options)


def totals(report):
    return {each["rule"]: each["rows"] for each in report["fired"] if each["rows"]}


@pytest.mark.parametrize("seed", range(40))
def test_assignment_sets_follow_the_model(weir, seed):
    rng = random.Random(seed)
    included = {"main": ["left", "right"], "left": ["deep"], "right": [], "deep": []}
    sets = {name: random_assignments(rng, others) for name, others in included.items()}
    rows, fired = [row | {"n": 0} for row in ROWS], [[] for _ in ROWS]
    for row, names in zip(rows, fired, strict=True):
        assign(sets, "main", row, names)

    assert apply(weir, sets)["rows"] == rows
    tracked = apply(weir, sets, "--track")
    assert [row.pop("rules_fired") for row in tracked["rows"]] == ["; ".join(names) or None for names in fired]
    assert tracked["rows"] == rows
    assert totals(tracked) == Counter(itertools.chain(*fired))


@pytest.mark.parametrize("seed", range(20))
def test_filtering_sets_follow_the_model_and_agree_with_their_checks(weir, seed):
    rng = random.Random(seed)
    rules, match = random_rules(rng, ["if", "or"], "ab"), rng.choice([all, any])
    variables = {"a": "integer", "b": "integer"}
    sets = {"main": {"kind": "filtering", "match": match.__name__, "variables": variables, "rules": rules}}
    rows = [row for row in ROWS if match(any(fires(rule, row) for rule in group) for group in alternatives(rules))]

    assert apply(weir, sets)["rows"] == rows
    fired = Counter(rule["name"] for rule in rules for row in ROWS if fires(rule, row))
    assert totals(apply(weir, sets, "--track")) == fired
    bound = {"tables": {"t": {"path": "t.parquet"}}, "checks": {"c": {"table": "t", "ruleset": "main"}}}
    weir.write("weir.yml", json.dumps({"rulesets": sets} | bound))
    assert weir.json("check", status=(0, 1))["checks"][0]["failed"] == len(rows)


def test_a_nested_parquet_column_is_a_grid(weir):
    baskets = [[{"sku": "a", "price": 1.5}, {"sku": "b", "price": 2.0}], [], None]
    pq.write_table(pa.table({"items": baskets}), weir.folder / "t.parquet")
    outputs = {"total": "real", "last": "string"}
    variables = {"items": "grid"} | {name: {"type": kind, "direction": "out"} for name, kind in outputs.items()}
    rules = [{"then": "total = grid_sum(items, 'price')  last = grid_get(items, 'sku', grid_count(items))"}]
    sets = {"main": {"kind": "assignment", "variables": variables, "rules": rules}}
    weir.write("weir.yml", json.dumps({"rulesets": sets}))

    rows = weir.json("apply", "main", "t.parquet", "--drop", "items")["rows"]
    assert rows == [{"total": 3.5, "last": "b"}, {"total": None, "last": None}, {"total": None, "last": None}]
