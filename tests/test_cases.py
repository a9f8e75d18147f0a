"""Runs every case in cases/, under default settings and again in tiny pieces on several threads."""

import csv
import io
import itertools
import json
import re
import shlex
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from case_format import parse_cases

TINY_PIECES = ["--threads", "3", "--batch-rows", "2", "--block-bytes", "16"]
CASES = {
    f"{path.stem}: {name}": steps
    for path in sorted((Path(__file__).parent / "cases").glob("*.case"))
    for name, steps in parse_cases(path).items()
}


def cut_to(expected, actual):
    """`actual` without the keys that `expected` leaves out, so that a plain comparison shows the difference."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: cut_to(expected[key], actual[key]) for key in expected if key in actual}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [cut_to(*pair) for pair in zip(expected, actual, strict=True)]
    if isinstance(expected, bool) != isinstance(actual, bool):
        return repr(actual)  # Python holds True equal to 1.
    if isinstance(expected, float) and actual == pytest.approx(expected, rel=1e-12, abs=0):
        return expected
    return actual


def arrow_type(name):
    if decimal := re.fullmatch(r"decimal\((\d+) (\d+)\)", name):
        return pa.decimal128(int(decimal[1]), int(decimal[2]))
    if zoned := re.fullmatch(r"timestamp\[(\w+) (\S+)\]", name):
        return pa.timestamp(zoned[1], zoned[2])
    return pa.type_for_alias(name)


def parquet_bytes(text):
    header, *rows = csv.reader(io.StringIO(text))
    columns = {}
    for position, heading in enumerate(header):
        name, _, type_name = heading.partition(":")
        cells = [None if row[position] == "null" else row[position] for row in rows]
        columns[name] = pa.array(cells, pa.string()).cast(arrow_type(type_name or "string"))
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


class Player:
    """Carries out one case. Each directive is the method `do_KIND`."""

    def __init__(self, weir, settings):
        self.weir, self.settings = weir, settings
        self.transcript = []
        self.varies = False

    def play(self, steps):
        for position, step in enumerate(steps):
            try:
                if step.kind == "$":
                    self.run(step, list(itertools.takewhile(lambda s: s.kind != "$", steps[position + 1 :])))
                else:
                    getattr(self, "do_" + step.kind.replace("-", "_"))(step)
            except Exception as error:
                error.add_note(f"at {step.place}, with settings {self.settings}")
                raise
        # Binary formats may be cut into pages differently, and hidden folders hold the times of runs.
        files = self.weir.files().items()
        return self.transcript, {n: data for n, data in files if b"\0" not in data and not re.search(r"(^|/)\.", n)}

    def run(self, step, expectations):
        words = shlex.split(f"{step.argument} {step.text}")
        start = words.index("weir")
        env, words = dict(word.split("=", 1) for word in words[:start]), words[start + 1 :]
        stdin = b""
        if words[-2:-1] == ["<"]:
            words, stdin = words[:-2], (self.weir.folder / words[-1]).read_bytes()
        if any(each.kind == "json" for each in expectations):
            words.append("--json")
        if words and not words[0].startswith("-") and not set(words) & set(self.settings[::2]):
            words += self.settings
        status = next((int(each.argument) for each in expectations if each.kind == "exit"), 0)
        self.before = self.weir.files()
        self.done = self.weir.run(*words, status=status, stdin=stdin, env=env)
        self.transcript.append((self.done.stdout, self.done.stderr))

    def stream(self, name):
        return getattr(self.done, name) if name in ("stdout", "stderr") else self.weir.read(name)

    def do_file(self, step):
        self.weir.write(step.argument, step.content)

    def do_parquet(self, step):
        self.weir.write(step.argument, parquet_bytes(step.text))

    def do_varies(self, step):
        self.varies = True

    def do_exit(self, step):
        assert self.done.returncode == int(step.argument) and not step.text

    def do_is(self, step):
        assert self.stream(step.argument) == step.content.decode()

    def texts(self, step):
        name, _, first = step.argument.partition(" ")
        parts = [part for part in [first, *step.content.decode().split("\n")] if part]
        assert parts, "the directive names no text"
        return self.stream(name), parts

    def do_has(self, step):
        whole, parts = self.texts(step)
        for part in parts:
            assert part in whole

    def do_lacks(self, step):
        whole, parts = self.texts(step)
        for part in parts:
            assert part not in whole

    def do_json(self, step):
        path, text = re.fullmatch(r"(?:([a-z][\w.]*)\s)?(.*)", f"{step.argument}\n{step.text}", re.DOTALL).groups()
        actual, expected = json.loads(self.done.stdout), json.loads(text)
        for key in path.split(".") if path else []:
            actual = actual[int(key) if isinstance(actual, list) else key]
        assert cut_to(expected, actual) == expected

    def do_rows(self, step):
        rows = pq.read_table(self.weir.folder / step.argument).to_pylist()
        assert json.loads(json.dumps(rows, default=str)) == [json.loads(line) for line in step.text.splitlines()]

    def do_absent(self, step):
        assert not (self.weir.folder / step.argument).exists()

    def do_untouched(self, step):
        assert self.weir.files() == self.before


@pytest.mark.parametrize("name", CASES)
def test_case(weir, name):
    usual = Player(weir.inside("usual"), [])
    usual_result = usual.play(CASES[name])
    tiny_result = Player(weir.inside("tiny"), TINY_PIECES).play(CASES[name])
    assert usual.varies or tiny_result == usual_result
