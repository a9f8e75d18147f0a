"""A 20-rule assignment set against DuckDB's CASE, and a filtering set against the same rule as a check."""

import json
import subprocess
from pathlib import Path

import customers
from job import Job, digest
from race import Answer, Race, connect, sql_row

# For each output: its chain of (condition, value), in text that is both EEL and SQL, then its initial value.
CHAINS = {
    "tier": ([(f"credit_score >= {820 - 40 * i}", f"T{i}") for i in range(8)], "none"),
    "cohort": ([(f"age < {25 + 10 * i}", f"C{i}") for i in range(6)], "oldest"),
    "desk": ([(f"state == '{state}' and balance > 1000", state) for state in customers.STATES[:6]], "general"),
}
FILTER = "missing(phone) and missing(email)"


def apply_args(rule_set: dict, table: str, out: Path) -> list[str]:
    file = out.with_name("weir.yml")
    file.write_text(json.dumps({"rulesets": {"timed": rule_set}}, indent=1))  # JSON is YAML.
    return ["apply", "timed", table, "--project", str(file), "--out", str(out)]


def assignment(table: str) -> Job:
    outputs = {name: {"type": "string", "direction": "out", "initial": rest} for name, (_, rest) in CHAINS.items()}
    rule_set = {
        "kind": "assignment",
        "variables": {"credit_score": "integer", "age": "integer", "state": "string", "balance": "real", **outputs},
        "rules": [
            {"else_if" if i else "if": condition, "then": f"{name} = '{value}'"}
            for name, (chain, _) in CHAINS.items()
            for i, (condition, value) in enumerate(chain)
        ],
    }

    def with_duckdb(out: Path) -> None:
        cases = ", ".join(
            "case " + " ".join(f"when {test} then '{value}'" for test, value in chain) + f" else '{rest}' end as {name}"
            for name, (chain, rest) in CHAINS.items()
        )
        connect().execute(f"copy (select *, {cases} from '{table}') to '{out}'")

    return Job(1.0, ".parquet", {"duckdb": with_duckdb}, lambda out: apply_args(rule_set, table, out), digest)


def filtering(table: str) -> Job:
    rule_set = {"kind": "filtering", "variables": {"phone": "string", "email": "string"}, "rules": [{"if": FILTER}]}

    def with_check(weir: str, out: Path) -> None:
        command = [weir, "check", table, "--fail-when", FILTER, "--failed-rows", str(out)]
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode not in (0, 1):
            raise SystemExit("weir check could not run")

    def without_reasons(path: Path) -> Answer:
        rows = f"select columns(name -> name != 'failed_rules') from '{path}'"
        return sql_row(f"select count(*), sum(hash(t)) from ({rows}) t")

    return Job(
        1.0, ".parquet", {}, lambda out: apply_args(rule_set, table, out), without_reasons, {"check": with_check}
    )


def jobs(race: Race) -> dict[str, Job]:
    table = race.path("old.parquet")
    return {"rule-set-assign-parquet": assignment(table), "rule-set-filter-parquet": filtering(table)}
