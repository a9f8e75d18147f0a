"""Random tables, and random rules that come with a naive Python version of their meaning."""

import csv
import datetime
import io
import operator
import re
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

SCHEMA = pa.schema(
    {
        "id": pa.int64(),
        "count": pa.int32(),
        "price": pa.decimal128(12, 2),
        "weight": pa.float64(),
        "day": pa.date32(),
        "word": pa.string(),
        "code": pa.string(),
        "dirty": pa.string(),
        "flag": pa.bool_(),
    }
)
WORDS = ["fig", "Fig", "NA", "çé", "a,b", 'say "no"', "two\nlines", " pad ", " ", "long " * 30]
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
ORDERS["!="] = operator.ne


class Unreadable(Exception):
    """A rule read a cell as a number, and it is not one."""


def random_day(random):
    return datetime.date(2024, 2, 20) + datetime.timedelta(random.randrange(20))


def random_rows(random, size):
    """Dicts in the form of SCHEMA. Reals are Decimals, so that the reference gives the decimal answer."""
    makers = {
        "count": lambda: random.randint(-5, 9),
        "price": lambda: Decimal(random.randint(-300, 900)).scaleb(-2),
        "weight": lambda: Decimal(random.randint(-30, 90)).scaleb(-1),
        "day": lambda: random_day(random),
        "word": lambda: random.choice(WORDS),
        "code": lambda: f"{random.randrange(size * 2):06}",
        "dirty": lambda: str(random.randint(0, 9)) if random.random() < 0.9 else "oops",
        "flag": lambda: random.random() < 0.5,
    }
    return [
        {"id": number} | {name: make() if random.random() < 0.9 else None for name, make in makers.items()}
        for number in range(1, size + 1)
    ]


def csv_text(records, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(records)
    return text.getvalue()


def csv_records(text):
    return list(csv.reader(io.StringIO(text, newline=""), strict=True))


def as_csv(rows):
    return csv_text([SCHEMA.names, *(row.values() for row in rows)])


def as_parquet(rows, **layout):
    rows = [row | {"weight": None if row["weight"] is None else float(row["weight"])} for row in rows]
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows, SCHEMA), file, **layout)
    return file.getvalue()


def column(name):
    return name, lambda row: row[name]


def constant(text, value):
    return text, lambda row: value


def call(template, function, *parts):
    """An expression that is NULL if any part is. An expression is its text and a function of a row."""

    def value(row):
        values = [part(row) for _, part in parts]
        return None if None in values else function(*values)

    return template.format(*(text for text, _ in parts)), value


def read_number(cell):
    if not cell.isdigit():
        raise Unreadable
    return int(cell)


def random_number(random, depth):
    if depth > 0 and random.random() < 0.6:
        sign, function = random.choice([("+", operator.add), ("-", operator.sub), ("*", operator.mul)])
        return call(f"({{}} {sign} {{}})", function, random_number(random, depth - 1), random_number(random, 0))
    amount = Decimal(random.randint(0, 50)).scaleb(-1)
    return random.choice(
        [
            column("count"),
            column("price"),
            column("weight"),
            constant(str(amount), amount),
            call("abs({})", abs, column("price")),
            call("day({})", lambda day: day.day, column("day")),
            ("len(word)", lambda row: len(row["word"] or "")),
        ]
    )


def random_test(random):
    sign, order = random.choice(list(ORDERS.items()))
    comparison = f"{{}} {sign} {{}}"
    name, word, day = random.choice(SCHEMA.names), random.choice(WORDS), random_day(random)
    return random.choice(
        [
            *(call(comparison, order, random_number(random, 2), random_number(random, 1)) for _ in range(4)),
            call(comparison, order, column("day"), constant(f"#{day}#", day)),
            call(comparison, order, column("word"), constant(f"'{word}'", word)),
            call(comparison, order, call("{}", read_number, column("dirty")), constant("4", 4)),
            call("upper(left({}, 3)) == 'FIG'", lambda text: text[:3].upper() == "FIG", column("word")),
            call("inlist({}, 1, 2, -3)", lambda count: count in (1, 2, -3), column("count")),
            call("between({}, 0.1, 4.3)", lambda x: Decimal("0.1") <= x <= Decimal("4.3"), column("weight")),
            call("matches({}, '0+[1-4].*')", lambda code: bool(re.fullmatch("0+[1-4].*", code)), column("code")),
            column("flag"),
            (f"{name} == ''", lambda row: row[name] is None),
            ("missing(word)", lambda row: not (row["word"] or "").strip()),
        ]
    )


def random_condition(random, depth=2):
    if depth == 0 or random.random() < 0.25:
        return random_test(random)
    left_text, left = random_condition(random, depth - 1)
    if random.random() < 0.2:
        return call("not ({})", operator.not_, (left_text, left))
    right_text, right = random_condition(random, depth - 1)
    word, decisive = random.choice([("and", False), ("or", True)])

    def value(row):
        if (first := left(row)) is decisive or (second := right(row)) is decisive:
            return decisive
        return None if None in (first, second) else not decisive

    return f"({left_text}) {word} ({right_text})", value
