#!/usr/bin/env python3
"""Gives the example project a past: writes its tables for each of the last 42 days, and checks them.

    make_history.py WEIR

The data is made up. It improves from day to day, except for one bad load. Today's tables are left unchecked.
"""

import csv
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

FOLDER = Path(__file__).parent
DAYS = 42
BAD_LOAD = range(9, 12)  # Days ago.
STATES = ["CA", "NC", "NY", "TX", "WA"]


def customers(count: int, fault_rate: float) -> Iterator[list]:
    yield ["id", "name", "email", "phone", "state", "age"]
    for number in range(1, count + 1):
        # A customer draws the same numbers every day, so a fault stays until the rate falls below its draw.
        draw = random.Random(number)
        contact = [f"c{number}@example.com", f"555-{number:04}"] if draw.random() > fault_rate else ["", ""]
        name = f"Customer {number}" if draw.random() > fault_rate / 3 else ""
        state = draw.choice(STATES if draw.random() > fault_rate / 2 else ["", "N.Y.", "Texas"])
        age = draw.randint(18, 90) if draw.random() > fault_rate / 4 else draw.choice([0, 999, "forty"])
        yield [number, name, *contact, state, age]


def orders(count: int, customer_count: int, fault_rate: float) -> Iterator[list]:
    yield ["order_id", "customer", "total"]
    for number in range(1, count + 1):
        draw = random.Random(-number - 1_000_000)
        customer = draw.randint(1, 1000) + (customer_count if draw.random() < fault_rate / 3 else 0)
        total = draw.uniform(5, 400) * (-1 if draw.random() < fault_rate / 8 else 1)
        yield [number, customer, f"{total:.2f}"]


def write(name: str, rows: Iterator[list]) -> None:
    with (FOLDER / "data" / name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_tables(days_ago: int) -> None:
    fault_rate = 0.03 + 0.005 * days_ago + (0.3 if days_ago in BAD_LOAD else 0)
    count = 1200 - 4 * days_ago
    write("customers.csv", customers(count, fault_rate))
    write("orders.csv", orders(count * (1 if days_ago in BAD_LOAD else 3), count, fault_rate))


def main(weir: str) -> None:
    shutil.rmtree(FOLDER / ".weir", ignore_errors=True)
    (FOLDER / "data").mkdir(exist_ok=True)
    for days_ago in range(DAYS, 0, -1):
        write_tables(days_ago)
        at = f"{datetime.now(UTC) - timedelta(days=days_ago):%Y-%m-%d}T06:00:00Z"
        command = [weir, "check", "--project", str(FOLDER / "weir.yml"), "--at", at]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"{done.stdout}weir exited {done.returncode}")
    shutil.copy(FOLDER / "data/customers.csv", FOLDER / "data/customers_before.csv")
    write_tables(0)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
