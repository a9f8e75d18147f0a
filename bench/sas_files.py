"""Checking a sas7bdat file with all the suite's rules, against the time that pandas takes just to read it."""

import json
import sys
from pathlib import Path

import pandas as pd
import polars as pl
from job import Job
from race import Answer, Race

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from sas7bdat_builder import Builder, Variable

MOST_ROWS = 1_000_000
DAYS_FROM_1960_TO_1970 = 3653


def write_data_set(race: Race, path: Path) -> None:
    table = race.frame("old.parquet").head(MOST_ROWS).collect()
    variables, columns = [], []
    for column in table:
        if column.dtype == pl.String:
            text = column.fill_null("").cast(pl.Binary)
            variables.append(Variable(column.name, "$", max(map(len, text))))
            columns.append(text)
        elif column.dtype == pl.Date:
            variables.append(Variable(column.name, "DATE"))
            columns.append(column.to_physical() + DAYS_FROM_1960_TO_1970)
        else:
            variables.append(Variable(column.name))
            columns.append(column.cast(pl.Float64))
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(Builder(variables, page_size=65536).file(pl.DataFrame(columns).iter_rows()))
    unfinished.rename(path)


def rows_and_overdrawn(out: Path) -> Answer:
    if out.exists():
        return list(json.loads(out.read_text()))
    report = json.loads(out.with_suffix(".stdout").read_text())
    return [
        report["tables"][0]["rows"],
        *(check["failed"] for check in report["checks"] if check["name"] == "overdrawn"),
    ]


def jobs(race: Race) -> dict[str, Job]:
    def data_set() -> str:
        """Written on first use, as that is slow."""
        path = Path(race.path("old.sas7bdat"))
        if not path.exists():
            write_data_set(race, path)
        return str(path)

    def with_pandas(out: Path) -> None:
        frame = pd.read_sas(data_set())
        out.write_text(json.dumps([len(frame), int((frame["balance"] < 0).sum())]))

    def arguments(_: Path) -> list[str]:
        return ["check", data_set(), "--rules", race.path("rules.csv"), "--json"]

    return {"sas7bdat-check": Job(3.0, ".json", {"pandas": with_pandas}, arguments, rows_and_overdrawn)}
