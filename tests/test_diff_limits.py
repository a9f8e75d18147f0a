"""`weir diff` on tables too long for a case file: the sample of points, temporary files and a full disk."""

import os
import resource
import subprocess
from random import Random

import pytest
from conftest import PROGRAM

ROWS = 20_000
ZONE = "z" * 250  # Wide enough that the rows spill.
DIFF = ["diff", "old.csv", "new.csv", "--key", "id"]
SPILL = ["--memory", "1KB", "--threads", "1"]
EXTREMES = {7_001: 900_000, 13_003: -800_000}


def new_amount(number):
    return EXTREMES.get(number, number + 1 + number % 5)


def write_tables(weir, shuffled):
    """Every amount changes. Gives the folder for temporary files."""
    numbers = list(range(1, ROWS + 1))
    weir.write("old.csv", "id,zone,amount\n" + "".join(f"{n},{ZONE}{n % 3},{n}\n" for n in numbers))
    if shuffled:
        Random(1).shuffle(numbers)
    weir.write("new.csv", "id,zone,amount\n" + "".join(f"{n},{ZONE}{n % 3},{new_amount(n)}\n" for n in numbers))
    return weir.inside("temporary").folder


def run_on_small_disk(weir, temporary, *options):
    return subprocess.run(
        [PROGRAM, *DIFF, *options],
        cwd=weir.folder,
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize("shuffled", [False, True])
def test_points_are_a_bounded_sample_with_the_extremes(weir, shuffled):
    write_tables(weir, shuffled)
    command = [*DIFF, "--by", "zone", "--points"]
    points = weir.json(*command, status=1)["columns"][1]["points"]
    assert 100 <= len(points) <= ROWS // 4
    olds = [int(point["old"]) for point in points]
    assert len(set(olds)) == len(olds) and set(EXTREMES) <= set(olds)
    assert {(old - 1) * 10 // ROWS for old in olds} == set(range(10))
    assert [(point["new"], point["group"]) for point in points] == [(new_amount(n), f"{ZONE}{n % 3}") for n in olds]
    again = weir.json(*command, "--threads", 3, "--batch-rows", 50, status=1)
    assert again["columns"][1]["points"] == points


def test_spilling_leaves_no_temporary_file(weir):
    temporary = write_tables(weir, shuffled=True)
    result = weir.json(*DIFF, *SPILL, "--out", "out", status=1, env={"TMPDIR": str(temporary)})
    assert result["rows"]["changed"] == ROWS == weir.read("out/cells.csv").count("\n") - 1
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("shuffled", [False, True])
def test_only_unsorted_tables_need_temporary_files(weir, shuffled):
    absent = write_tables(weir, shuffled) / "absent"
    done = weir.run(*DIFF, *SPILL, status=2 if shuffled else 1, env={"TMPDIR": str(absent)})
    assert (str(absent) in done.stderr) == shuffled


def test_a_full_disk_under_temporary_files_is_a_clear_error(weir):
    temporary = write_tables(weir, shuffled=True)
    done = run_on_small_disk(weir, temporary, *SPILL)
    assert (done.returncode, done.stdout) == (2, "")
    assert str(temporary) in done.stderr and "too large" in done.stderr
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("extension", ["csv", "parquet"])
def test_a_full_disk_leaves_earlier_output_as_it_was(weir, extension, shuffled):
    temporary = write_tables(weir, shuffled)
    weir.write(f"out/added.{extension}", "from an earlier run")
    before = weir.files()
    done = run_on_small_disk(weir, temporary, "--out", "out", "--out-format", extension)
    assert (done.returncode, done.stdout) == (2, "")
    assert "out/c" in done.stderr and "too large" in done.stderr
    assert weir.files() == before
