"""EEL programs against the same logic in DuckDB and in plain CPython. The programs are in programs/."""

import csv
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from job import Job, digest
from race import Race, connect

Loop = Callable[[str], Iterable[tuple]]  # From a table's path to the output rows, header first.


def eel_args(program: str, table: str, options: list[str], out: Path) -> list[str]:
    return ["eel", str(Path(__file__).with_suffix("") / program), table, *options, "--out", str(out)]


def read_rows(table: str, *columns: str) -> Iterator[Any]:
    """Yields a tuple for each row, or the bare value if one column is asked for."""
    if table.endswith(".parquet"):
        for batch in pq.ParquetFile(table).iter_batches(columns=list(columns)):
            lists = [batch[name].to_pylist() for name in columns]
            yield from zip(*lists, strict=True) if len(lists) > 1 else lists[0]
        return
    with open(table, newline="", encoding="utf-8") as file:
        reader = csv.reader(file)
        yield from map(itemgetter(*map(next(reader).index, columns)), reader)


def city_totals(table: str) -> Iterator[tuple]:
    groups: dict[str, list] = {}
    for city, balance in read_rows(table, "city", "balance"):
        group = groups.get(city)
        if group is None:
            group = groups[city] = [0, 0.0]
        group[0] += 1
        group[1] += float(balance)
    yield "city", "customers", "total"
    for city, (count, total) in groups.items():
        yield city, count, round(total, 2)


def has_check_digit(digits: str) -> bool:
    total, doubles = 0, False
    for character in reversed(digits):
        digit = int(character)
        if doubles:
            digit *= 2
            if digit > 9:
                digit -= 9
        total += digit
        doubles = not doubles
    return total % 10 == 0


def valid_ids(table: str) -> Iterator[tuple]:
    yield ("id",)
    for number in read_rows(table, "id"):
        if has_check_digit(str(number)):
            yield (number,)


def flags(race: Race) -> Job:
    table = race.path("old.parquet")

    def with_duckdb(out: Path) -> None:
        connect().execute(f"""
            copy (select *, if(phone is null and email is null, 'unreachable',
                               if(address is null or zip is null, 'no post', 'complete')) as contact,
                            balance < 0 as overdrawn
                  from '{table}') to '{out}'""")

    return Job(1.0, ".parquet", {"duckdb": with_duckdb}, partial(eel_args, "flags.eel", table, []), digest)


def against_loop(table: str, loop: Loop, program: str, options: list[str]) -> Job:
    def with_cpython(out: Path) -> None:
        with out.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(loop(table))

    return Job(10.0, ".csv", {"cpython": with_cpython}, partial(eel_args, program, table, options), digest)


def jobs(race: Race) -> dict[str, Job]:
    found = {"program-flags-parquet": flags(race)}
    for form in ("parquet", "csv"):
        table = race.path(f"old.{form}")
        by_city = ["--group-by", "city", "--keep", "city,customers,total"]
        found[f"program-totals-{form}"] = against_loop(table, city_totals, "totals.eel", by_city)
        found[f"program-check-digit-{form}"] = against_loop(table, valid_ids, "check_digit.eel", ["--keep", "id"])
    return found
