"""`weir profile` against DuckDB's SUMMARIZE, which leaves out patterns, commonest values and histograms.

The answer is the row count, and the extremes and mean of the integer columns.
"""

import json
from functools import partial
from pathlib import Path

from job import Job
from race import Answer, Race, connect

INTEGER_COLUMNS = ("id", "age", "credit_score")


def summarize_with_duckdb(table: str, out: Path) -> None:
    found = connect().sql(f"select column_name, min, max, avg, count from (summarize from {table})").fetchall()
    columns = [dict(zip(("name", "min", "max", "mean"), row[:4], strict=True)) for row in found]
    out.with_suffix(".stdout").write_text(json.dumps({"rows": found[0][4], "columns": columns}))


def answer(out: Path) -> Answer:
    report = json.loads(out.with_suffix(".stdout").read_text())
    columns = [column for column in report["columns"] if column["name"] in INTEGER_COLUMNS]
    return [report["rows"], *(round(float(c[figure]) * 1000) for c in columns for figure in ("min", "max", "mean"))]


def jobs(race: Race) -> dict[str, Job]:
    def job(name: str) -> Job:
        peers = {"duckdb": partial(summarize_with_duckdb, race.sql_table(name))}
        return Job(2.0, ".json", dict(peers), lambda _: ["profile", race.path(name), "--json"], answer)

    return {f"profile-{kind}": job(f"old.{kind}") for kind in ("parquet", "csv")}
