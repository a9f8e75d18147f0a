"""Writes sas7bdat files, in each word size and byte order, with compressed and deleted rows."""

import struct
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

MAGIC = bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")
HEADER_SIZE = 1024
UTF_8, WINDOWS_1251, WINDOWS_1252, SHIFT_JIS = 20, 61, 62, 138
META, DATA, MIX, HAS_DELETED = 0, 0x100, 0x200, 0x80
PLAIN, COMPRESSED, DELETED = 0, 4, 5

Subheader = tuple[bytes, int]  # With how it is stored.
Cell = float | bytes | str | None  # A str among numbers is a special missing value, such as "A".


@dataclass
class Variable:
    name: str
    format: str = ""
    width: int = 8

    @property
    def is_text(self) -> bool:
        return self.format.startswith("$")


def run_length_encoded(row: bytes) -> bytes:
    out = b""
    for is_blank, group in groupby(row, lambda byte: byte == 0x20):
        run = bytes(group)
        for piece in (run[at : at + 16] for at in range(0, len(run), 16)):
            out += bytes([0xDE + len(piece)]) if is_blank and len(piece) > 1 else bytes([0x7F + len(piece)]) + piece
    return out


@dataclass
class Builder:
    variables: Sequence[Variable]
    word: int = 8
    order: str = "<"
    compressed: bool = False
    encoding: int = UTF_8
    page_size: int = 4096

    def pack(self, layout: str, *values: int) -> bytes:
        """As struct.pack, with W for a word."""
        return struct.pack(self.order + layout.replace("W", "q" if self.word == 8 else "i"), *values)

    @property
    def row_size(self) -> int:
        return sum(variable.width for variable in self.variables)

    def cell(self, value: Cell, variable: Variable) -> bytes:
        if isinstance(value, bytes):
            return value.ljust(variable.width)
        if value is None or isinstance(value, str):
            big_endian = bytes([0xFF, 0xFF, 0xFF - ord(value or ".")]) + bytes(5)
        else:
            big_endian = struct.pack(">d", value)
        return big_endian[: variable.width][:: 1 if self.order == ">" else -1]

    def metadata(self, rows: int, deleted: int, rows_on_first_page: int) -> list[Subheader]:
        text = bytearray(12) + (b"SASYZCRL" if self.compressed else b" " * 8) + b" " * 16

        def reference(string: str) -> bytes:
            at = len(text)
            text.extend(string.encode().ljust(-(-len(string.encode()) // 4) * 4))
            return self.pack("3H", 0, at, len(string.encode()))

        def listing(signature: int, body: bytes) -> bytes:
            return self.pack("WH6x", signature, len(body) + 8) + body + bytes(self.word + 4)

        def signed(byte: int) -> bytes:
            return bytes([byte] * 4).ljust(self.word, b"\0")

        names, attributes, formats, offset = b"", b"", [], 0
        for variable in self.variables:
            names += reference(variable.name) + bytes(2)
            attributes += self.pack("WIHBx", offset, variable.width, 0, 1 + variable.is_text)
            formats.append(
                self.pack("W", -1026).ljust(22 + 3 * self.word, b"\0") + reference(variable.format) + bytes(12)
            )
            offset += variable.width
        count = len(self.variables)
        counts = (self.row_size, rows, deleted, 0, count, 0, 0, 0, self.page_size, 0, rows_on_first_page)
        sizes = (signed(0xF7) + self.pack("4W11W", 0, 0, 0, 0, *counts)).ljust(808 if self.word == 8 else 480, b"\0")
        parts = [sizes, signed(0xF6) + self.pack("2W", count, 0), listing(-3, text[8:])]
        return [(part, PLAIN) for part in [*parts, listing(-1, names), listing(-4, attributes), *formats]]

    def room(self, subheaders: Sequence[Subheader]) -> int:
        return self.page_size - 4 * self.word - 16 - sum(len(body) + 3 * self.word for body, _ in subheaders)

    def capacity(self, subheaders: Sequence[Subheader]) -> int:
        """Each row also takes a bit that says whether it is deleted."""
        return self.room(subheaders) * 8 // (self.row_size * 8 + 1)

    def page(self, kind: int, subheaders: Sequence[Subheader], rows: Sequence[tuple[bytes, bool]] = ()) -> bytes:
        pointers, tail = b"", b""
        for body, storage in subheaders:
            tail = body + tail
            pointer = self.pack("WWBB", self.page_size - len(tail), len(body), storage, storage != PLAIN)
            pointers += pointer.ljust(3 * self.word, b"\0")
        body = pointers + bytes(len(pointers) % 8) + b"".join(row for row, _ in rows)
        marks = bytearray(-(-len(rows) // 8))
        for at, (_, is_deleted) in enumerate(rows):
            marks[at // 8] |= is_deleted << (7 - at % 8)
        unused = self.page_size - 4 * self.word - 8 - len(body) - len(marks) - len(tail)
        kind |= HAS_DELETED * any(marks)
        head = self.pack("4W3H2x", 0, 0, 0, unused, kind, len(subheaders) + len(rows), len(subheaders))
        return head + body + bytes(unused) + marks + tail

    def pages(self, rows: Sequence[tuple[bytes, bool]], stated_deleted: int) -> Iterator[bytes]:
        first = 0 if self.compressed else self.capacity(self.metadata(0, 0, 0))
        subheaders = self.metadata(len(rows), stated_deleted, first)
        if not self.compressed:
            yield self.page(MIX, subheaders, rows[:first])
            step = self.capacity([])
            yield from (self.page(DATA, [], rows[at : at + step]) for at in range(first, len(rows), step))
            return
        for row, is_deleted in rows:
            subheader = (run_length_encoded(row), DELETED if is_deleted else COMPRESSED)
            if self.room([*subheaders, subheader]) < 0:
                yield self.page(META, subheaders)
                subheaders = []
            subheaders.append(subheader)
        yield self.page(META, subheaders)

    def file(
        self, rows: Iterable[Sequence[Cell]], deleted: Collection[int] = (), stated_deleted: int | None = None
    ) -> bytes:
        """`deleted` has the positions of rows to mark. The file states their number, or `stated_deleted`."""
        packed = [(b"".join(map(self.cell, row, self.variables)), at in deleted) for at, row in enumerate(rows)]
        pages = list(self.pages(packed, len(deleted) if stated_deleted is None else stated_deleted))
        header = bytearray(MAGIC.ljust(HEADER_SIZE, b"\0"))
        header[32] = header[35] = 0x33 if self.word == 8 else 0x22
        header[37], header[70] = self.order == "<", self.encoding
        sizes = self.pack("2IW8x", HEADER_SIZE, self.page_size, len(pages)) + b"9.0401M6"
        header[192 + self.word : 192 + self.word + len(sizes)] = sizes
        return b"".join([header, *pages])
