"""Parses the case files that README.md describes."""

import re
from dataclasses import dataclass, field

ESCAPES = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"\\": b"\\", b"\n": b""}


@dataclass
class Step:
    """A command (of kind `$`) or a `---` directive, with the lines under it."""

    place: str
    kind: str
    argument: str
    escaped: bool = False
    lines: list[str] = field(default_factory=list)

    @property
    def text(self):
        text = "\n".join(self.lines).rstrip("\n")
        return text and text + "\n"

    @property
    def content(self):
        if not self.escaped:
            return self.text.encode()
        return re.sub(rb"\\(x..|.)|\n", unescape, self.text.encode(), flags=re.DOTALL)


def unescape(match):
    code = match[1] or b"\n"
    return bytes.fromhex(code[1:].decode()) if code.startswith(b"x") else ESCAPES[code]


def parse_cases(path):
    """The steps of each case by its name, starting with the steps that the file's cases share."""
    cases = {}
    steps = shared = []
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        place = f"{path.name}:{number}"
        if line.startswith("## "):
            continue
        if line.startswith("=== "):
            assert line[4:] not in cases, f"{place}: another case has this name"
            steps = cases[line[4:]] = []
        elif line.startswith("$ "):
            steps.append(Step(place, "$", line[2:]))
        elif line.startswith("--- "):
            kind, _, argument = line[4:].partition(" ")
            steps.append(Step(place, kind.removesuffix("-bytes"), argument, escaped=kind.endswith("-bytes")))
        elif steps:
            steps[-1].lines.append(line)
        else:
            assert not line, f"{place}: this line belongs to no directive"
    for name, own in cases.items():
        assert any(step.kind == "$" for step in own), f"{path.name}: `{name}` runs no command"
    return {name: shared + own for name, own in cases.items()}
