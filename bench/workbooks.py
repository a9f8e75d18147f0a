"""Checking an Excel workbook, against the time that pandas takes only to read it."""

import json
from pathlib import Path

import openpyxl
import pandas as pd
from job import Job
from race import Answer, Race, connect

MOST_ROWS = 200_000


def workbook(race: Race) -> str:
    """The start of the table as openpyxl saves it. It is made on first use, which is slow."""
    path = Path(race.path("old.xlsx"))
    if not path.exists():
        rows = connect().execute(f"from '{race.path('old.parquet')}' limit {MOST_ROWS}")
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        sheet.append([column[0] for column in rows.description])
        for row in rows.fetchall():
            sheet.append(row)
        book.save(path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return str(path)


def rows_read(out: Path) -> Answer:
    return [json.loads(out.read_text())["tables"][0]["rows"]]


def jobs(race: Race) -> dict[str, Job]:
    def with_pandas(out: Path) -> None:
        out.write_text(json.dumps({"tables": [{"rows": len(pd.read_excel(workbook(race)))}]}))

    def weir_args(_out: Path) -> list[str]:
        return ["check", workbook(race), "--rules", race.path("rules.csv"), "--json"]

    return {"check-xlsx": Job(3.0, ".stdout", {"pandas": with_pandas}, weir_args, rows_read)}
