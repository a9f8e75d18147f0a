#!/usr/bin/env python3
"""Writes baseline.csv, 10,000 made-up accounts, and refreshed.csv, the same accounts after a faulty refresh."""

import argparse
import csv
import random
from pathlib import Path
from typing import NamedTuple

ACCOUNTS, DROPPED, OPENED = 10_000, 100, 20
# The range of the factor by which a refresh multiplies a balance.
DRIFT = {"East": (0.98, 1.02), "North": (0.98, 1.02), "South": (0.82, 0.92), "West": (1.12, 1.28)}


class Account(NamedTuple):
    Account_ID: int
    Region: str
    Status: str
    Credit_Score: int
    Balance: float


def open_account(number: int, chance: random.Random) -> Account:
    return Account(
        number,
        chance.choices(list(DRIFT), weights=[7, 3, 4, 6])[0],
        chance.choices(["Active", "Closed"], weights=[19, 1])[0],
        round(chance.triangular(400, 830, 720)),
        chance.lognormvariate(9, 0.8),
    )


def refresh(account: Account, chance: random.Random) -> Account:
    balance = account.Balance * chance.uniform(*DRIFT[account.Region])
    if chance.random() < 0.005:  # A decimal point slips.
        balance *= chance.choice([0.1, 10])
    return account._replace(
        Status="Dormant" if balance < 1000 and account.Status == "Active" else account.Status,
        Credit_Score=account.Credit_Score + (chance.randint(-20, 20) if chance.random() < 0.08 else 0),
        Balance=balance,
    )


def write(path: Path, accounts: list[Account]) -> None:
    with path.open("w", newline="") as file:
        rows = ((*account[:-1], f"{account.Balance:.2f}") for account in accounts)
        csv.writer(file, lineterminator="\n").writerows([Account._fields, *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the two files go")
    folder = parser.parse_args().folder
    chance = random.Random(1)
    baseline = [open_account(number, chance) for number in range(1, ACCOUNTS + 1)]
    dropped = set(chance.sample(baseline, DROPPED))
    kept = [refresh(account, chance) for account in baseline if account not in dropped]
    opened = [open_account(ACCOUNTS + number, chance) for number in range(1, OPENED + 1)]
    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "baseline.csv", baseline)
    write(folder / "refreshed.csv", kept + opened)


if __name__ == "__main__":
    main()
