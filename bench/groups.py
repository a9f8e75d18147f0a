"""A group rule and `in_table` on shuffled sales, each with 100 and with a million different keys.

The answer is the number of groups, or of rows, that pass and that fail.
"""

import json
from pathlib import Path

import polars as pl
from job import Job
from race import Answer, Race, connect, frame_row, sql_row

KEYS = {"100": ("shop", 100), "1m": ("buyer", 1_000_000)}
MEAN_AMOUNT = 50


def create_tables(race: Race) -> None:
    """sales.parquet, and for each of its keys a table that lacks one value in fifty."""
    db = connect()
    keys = ", ".join(f"(hash(id, {size}) % {size})::bigint * 7 as {column}" for column, size in KEYS.values())
    amount = f"(hash(id) % {MEAN_AMOUNT * 200}) / 100"
    db.sql(f"select {keys}, {amount} as amount from {race.sql_table('old.parquet')}").write_parquet(
        race.path("sales.parquet")
    )
    for column, size in KEYS.values():
        known = db.sql(f"select i * 7 as id from range({size}) t(i) where i % 50 > 0 order by hash(i)")
        known.write_parquet(race.path(f"{column}s.parquet"))


def save(counts: Answer, out: Path) -> None:
    out.with_suffix(".stdout").write_text(json.dumps({"checks": [{"passed": counts[0], "failed": counts[1]}]}))


def answer(out: Path) -> Answer:
    check = json.loads(out.with_suffix(".stdout").read_text())["checks"][0]
    return [check["passed"], check["failed"]]


def job(sql: str, frame: pl.LazyFrame, weir_args: list[str]) -> Job:
    """`sql` and `frame` give a column `ok`."""

    def with_duckdb(out: Path) -> None:
        save(sql_row(f"select count_if(ok), count_if(not ok) from ({sql})"), out)

    def with_polars(out: Path) -> None:
        save(frame_row(frame, [pl.col("ok").sum(), (~pl.col("ok")).sum().alias("bad")]), out)

    return Job(1.0, ".json", {"duckdb": with_duckdb, "polars": with_polars}, lambda _: [*weir_args, "--json"], answer)


def group_rule(race: Race, column: str, size: int) -> Job:
    # Between two cents, so that the peers' rounded sums give the same verdicts.
    ceiling = MEAN_AMOUNT * (sql_row(f"select count(*) from {race.sql_table('sales.parquet')}")[0] // size) + 0.005
    return job(
        f"select sum(amount) <= {ceiling} as ok from {race.sql_table('sales.parquet')} group by {column}",
        race.frame("sales.parquet").group_by(column).agg(ok=pl.col("amount").sum() <= ceiling),
        ["check", race.path("sales.parquet"), "--group-by", column, "--expect", f"sum(amount) <= {ceiling}"],
    )


def in_table(race: Race, column: str) -> Job:
    other = f"{column}s.parquet"
    known = race.frame(other).with_columns(found=True)
    joined = race.frame("sales.parquet").join(known, left_on=column, right_on="id", how="left")
    rule = f"in_table({column}, 'known', 'id')"
    return job(
        f"select {column} in (from {race.sql_table(other)}) as ok from {race.sql_table('sales.parquet')}",
        joined.select(ok=pl.col("found").is_not_null()),
        ["check", race.path("sales.parquet"), "--with", f"known={race.path(other)}", "--expect", rule],
    )


def jobs(race: Race) -> dict[str, Job]:
    if not Path(race.path("buyers.parquet")).exists():
        create_tables(race)
    return {f"group-rule-{name}": group_rule(race, *key) for name, key in KEYS.items()} | {
        f"in-table-{name}": in_table(race, column) for name, (column, _) in KEYS.items()
    }
