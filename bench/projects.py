"""A project of 200 checks, with its history and failing rows recorded, against one query that only counts."""

import json
from pathlib import Path

import customers
from customers import Rule, list_rule, pattern_rule, range_rule
from job import Job
from polars import col
from race import Answer, Race, frame_row, sql_row

CHECKS = 200
TEXTS = ["name", "email", "phone", "address", "city", "state", "zip", "country", "region", "status"]


def text_rules(column: str) -> list[Rule]:
    value = col(column)
    return [
        (f"missing({column})", f"coalesce(trim({column}), '') = ''", value.str.strip_chars(" ").fill_null("") == ""),
        (f"len({column}) > 30", f"length({column}) > 30", value.str.len_chars() > 30),
        (f"len({column}) < 2 and {column} != ''", f"length({column}) < 2", value.str.len_chars() < 2),
        (f"like({column}, '%test%')", f"{column} like '%test%'", value.str.contains("test", literal=True)),
        (f"left({column}, 1) == '0'", f"starts_with({column}, '0')", value.str.starts_with("0")),
        list_rule_of_placeholders(column),
    ]


def list_rule_of_placeholders(column: str) -> Rule:
    listed = "'unknown', 'none', 'XX'"
    return (f"inlist({column}, {listed})", f"{column} in ({listed})", col(column).is_in(["unknown", "none", "XX"]))


def where(column: str, value: str, rule: Rule) -> Rule:
    return (
        f"{column} == '{value}' and ({rule[0]})",
        f"{column} = '{value}' and ({rule[1]})",
        (col(column) == value) & rule[2],
    )


def all_rules() -> list[Rule]:
    """The race's rules, six for each column of text, and limits that differ from segment to segment."""
    rules = [*customers.RULES.values(), *(rule for column in TEXTS for rule in text_rules(column))]
    rules += [pattern_rule("city", "^City[0-9]+$"), pattern_rule("address", "^[0-9]+ .+$")]
    segments = [("state", state) for state in customers.STATES] + [("region", name) for name in customers.REGIONS]
    segments += [("status", name) for name in customers.STATUSES] + [("country", c) for c in ("USA", "CAN", "MEX")]
    for i, (column, value) in enumerate(segments):
        limits = [
            range_rule("age", 18 + i % 4, 85 + i),
            range_rule("credit_score", 300 + i, 850 - i),
            range_rule("balance", -i, 49_000 + 50 * i),
            list_rule("country", ["USA", "CAN", "MEX", f"X{i}"]),
            customers.RULES["no_contact"],
            customers.RULES["seen_before_open"],
        ]
        rules += [where(column, value, rule) for rule in limits]
    assert len({rule[0] for rule in rules}) == CHECKS
    return rules


def failures(out: Path) -> Answer:
    if out.exists():
        return list(json.loads(out.read_text()))
    return [check["failed"] for check in json.loads(out.with_suffix(".stdout").read_text())["checks"]]


def project(race: Race, table: str) -> Job:
    rules = all_rules()

    def with_duckdb(out: Path) -> None:
        counts = ", ".join(f"coalesce(count_if({rule[1]}), 0)" for rule in rules)
        out.write_text(json.dumps(sql_row(f"select {counts} from {race.sql_table(table)}")))

    def with_polars(out: Path) -> None:
        counts = [rule[2].sum() for rule in rules]
        out.write_text(json.dumps(frame_row(race.frame(table), counts)))

    def weir_args(out: Path) -> list[str]:
        checks = {f"c{i}": {"table": "customers", "fail_when": rule[0]} for i, rule in enumerate(rules)}
        file = out.with_name("weir.yml")
        tables = {"customers": {"path": str(Path(race.path(table)).resolve())}}
        file.write_text(json.dumps({"tables": tables, "checks": checks}, indent=1))  # JSON is YAML.
        return ["check", "--project", str(file), "--json"]

    return Job(2.0, ".json", {"duckdb": with_duckdb, "polars": with_polars}, weir_args, failures)


def jobs(race: Race) -> dict[str, Job]:
    return {f"project-{form}": project(race, f"old.{form}") for form in ("parquet", "csv")}
