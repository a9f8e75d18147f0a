"""Checking JSON Lines against DuckDB, and a PostgreSQL table against the time that psql takes only to fetch it."""

import atexit
import json
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from job import Job
from race import Answer, Race, connect, sql_row

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from servers import Postgres, postgres_server

MOST_ROWS = 2_000_000


def first_rows(race: Race) -> str:
    return f"(from '{race.path('old.parquet')}' limit {MOST_ROWS})"


def export(race: Race, name: str) -> str:
    """The start of the table, in the format of the name's extension. It is made on first use."""
    path = Path(race.path(name))
    if not path.exists():
        unfinished = path.with_stem("unfinished")
        connect().execute(f"copy {first_rows(race)} to '{unfinished}'")
        unfinished.rename(path)
    return str(path)


@cache
def loaded_server(race: Race) -> Postgres:
    running = ExitStack()
    atexit.register(running.close)
    server = running.enter_context(postgres_server())
    described = connect().execute(f"describe {first_rows(race)}").fetchall()
    columns = ", ".join(f"{name} {kind.replace('DOUBLE', 'float8')}" for name, kind, *_ in described)
    rows = export(race, "start.csv")
    server.run(f"create unlogged table customers ({columns});\n\\copy customers from '{rows}' csv header\nvacuum")
    return server


def failures(out: Path) -> Answer:
    return [check["failed"] for check in json.loads(out.read_text())["checks"]]


def row_count(out: Path) -> Answer:
    with out.open("rb") as file:
        if out.stem == "psql":
            return [sum(1 for _ in file)]
        return [json.load(file)["tables"][0]["rows"]]


def jobs(race: Race) -> dict[str, Job]:
    rules = ["--rules", race.path("rules.csv"), "--json"]

    def with_duckdb(out: Path) -> None:
        counts = ", ".join(f"count_if({rule[1]})" for rule in race.suite.RULES.values())
        found = sql_row(f"select {counts} from read_ndjson('{export(race, 'start.jsonl')}')")
        out.write_text(json.dumps({"checks": [{"failed": count} for count in found]}))

    def with_psql(out: Path) -> None:
        with out.open("wb") as file:
            subprocess.run([*loaded_server(race).psql(), "-c", "copy customers to stdout"], stdout=file, check=True)

    def check_file(_out: Path) -> list[str]:
        return ["check", export(race, "start.jsonl"), *rules]

    def check_table(_out: Path) -> list[str]:
        return ["check", loaded_server(race).url(), "--table", "customers", *rules]

    return {
        "check-jsonl": Job(1.0, ".stdout", {"duckdb": with_duckdb}, check_file, failures),
        "check-postgres": Job(0.67, ".stdout", {"psql": with_psql}, check_table, row_count),
    }
