#!/usr/bin/env python3
"""Times what `weir run` adds to the sum of a flow's steps, and what a skipped step costs.

    flows.py --weir build/weir [--rows N]

The whole process is timed, less the time of `weir --version`, which any command pays to start. Exits 1 if an answer
is wrong, or the median overhead is over 50 ms.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPEATS = 7
TARGET_SECONDS = 0.05
PROJECT = """
tables: {t: {path: t.csv}}
flows:
  f:
    steps:
      - {id: ids, use: validate_unique_id, table: t, column: id, set: {need_id: not is_unique}}
      - {id: keyed, use: generate_unique_id, table: t, when: need_id}
      - {id: again, use: validate_unique_id, table: keyed, column: Unique_ID, set: {need_id: not is_unique}}
      - {id: skipped, use: generate_unique_id, table: keyed, column: spare, when: need_id}
      - {id: gate, use: check, table: skipped, expect: amount < 90, allow: 100%}
      - {id: save, use: write, table: gate.passed, path: good.parquet}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--weir", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=1_000_000)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:

        def weir(*words: str) -> tuple[float, bytes]:
            start = time.perf_counter()
            done = subprocess.run([args.weir.resolve(), *words], cwd=scratch, capture_output=True, check=True)
            return time.perf_counter() - start, done.stdout

        Path(scratch, "weir.yml").write_text(PROJECT)
        Path(scratch, "t.csv").write_text("id,amount\n" + "".join(f"{i // 2},{i % 100}\n" for i in range(args.rows)))
        good = sum(i % 100 < 90 for i in range(args.rows))
        times: dict[str, list[float]] = {}
        for _ in range(REPEATS):
            start_up = weir("--version")[0]
            whole, output = weir("run", "f", "--json")
            steps = json.loads(output)["steps"]
            if steps[-1]["rows"] != good or steps[3]["status"] != "skipped":
                sys.exit(f"wrong answer: {steps}")
            parts = {step["id"]: step["seconds"] for step in steps} | {"start-up": start_up}
            for name, seconds in (parts | {"overhead": whole - sum(parts.values())}).items():
                times.setdefault(name, []).append(seconds)
    for name, samples in times.items():
        print(f"{name:10} {statistics.median(samples) * 1000:8.2f} ms")
    sys.exit(statistics.median(times["overhead"]) > TARGET_SECONDS)


if __name__ == "__main__":
    main()
