#!/usr/bin/env python3
"""Times `weir score` and `weir history` on a store of 1,000 checks and a year of hourly runs.

    scores.py --weir build/weir [--checks N] [--hours N]

weir records one run, and SQL adds the earlier ones. Exits 1 if an answer is wrong, or a median is over 200 ms.
"""

import argparse
import json
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

LAST_RUN = datetime(2025, 12, 31, 23, tzinfo=UTC)
ROWS = 1_000_000
REPEATS = 7
TARGET_SECONDS = 0.2


def write_project(folder: Path, checks: int) -> None:
    """Each check has a rule of its own, which makes the largest tree."""
    (folder / "t.csv").write_text("x\n1\n")
    lines = [f"  c{i}: {{table: t, expect: x > -{i}, dimension: D{i % 8}, cost: 1}}\n" for i in range(checks)]
    (folder / "weir.yml").write_text("tables: {t: {path: t.csv}}\nchecks:\n" + "".join(lines))


def failures(hours_ago: int) -> int:
    """Of every check, in the run that many hours before the last."""
    return hours_ago * 37


def add_earlier_runs(store: Path, hours: int) -> int:
    """Gives the number of results in the store."""
    with closing(sqlite3.connect(store)) as db:
        db.executescript(f"""
            pragma journal_mode = off; pragma synchronous = off;
            with recursive ago(h) as (select 1 union all select h + 1 from ago where h + 1 < {hours})
            insert into runs select 1 + h, at - h * 3600000000, recorded_at, definitions_id from ago, runs;
            insert into run_tables select id, 't', {ROWS}, 0, null from runs where id > 1;
            insert into results
            select v.check_id, r.at, r.id, v.id, 3, 0, {ROWS} - (r.id - 1) * {failures(1)}, (r.id - 1) * {failures(1)},
                   0, 0, 0, null, null
            from versions v cross join runs r where r.id > 1 order by v.id, r.at;
            pragma journal_mode = wal;""")
        return int(db.execute("select count(*) from results").fetchone()[0])


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--weir", type=Path, required=True)
    parser.add_argument("--checks", type=int, default=1000)
    parser.add_argument("--hours", type=int, default=365 * 24)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def weir(*words: str) -> tuple[float, bytes]:
            start = time.perf_counter()
            done = subprocess.run([args.weir.resolve(), *words], cwd=folder, stdout=subprocess.PIPE, check=True)
            return time.perf_counter() - start, done.stdout

        write_project(folder, args.checks)
        weir("check", "--at", LAST_RUN.isoformat())
        store = folder / ".weir/history.db"
        results = add_earlier_runs(store, args.hours)
        size = store.stat().st_size
        print(f"{results:,} results, {size / 2**20:.0f} MiB, {size / results:.0f} bytes each")

        midway = args.hours // 2
        as_of = ("score", "--as-of", (LAST_RUN - timedelta(hours=midway)).isoformat())
        card = json.loads(weir(*as_of, "--json")[1])["scorecards"][0]
        if (
            card["cost"] != args.checks * failures(midway)
            or abs(card["score"] - 10 * (1 - failures(midway) / ROWS)) > 1e-9
        ):
            sys.exit(f"wrong answer: score {card['score']}, cost {card['cost']}")

        slowest = 0.0
        for words in [("score",), ("score", "--json"), as_of, ("history",), ("history", "c0"), ("check",)]:
            cpu_before = children_cpu_seconds()
            seconds = statistics.median(weir(*words)[0] for _ in range(REPEATS))
            cpu = (children_cpu_seconds() - cpu_before) / REPEATS
            print(f"weir {' '.join(words):45} {seconds * 1000:5.0f} ms, {cpu * 1000:4.0f} ms of CPU")
            if words[0] != "check":
                slowest = max(slowest, seconds)
    sys.exit(slowest > TARGET_SECONDS)


if __name__ == "__main__":
    main()
