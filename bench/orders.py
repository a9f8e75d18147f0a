"""The `orders` suite: 14 columns of order lines with planted faults, and 15 row rules.

Unlike `customers` it has a text key, quoted free text, decimals, timestamps and booleans,
and pyarrow writes its Parquet files, with zstd.
"""

import duckdb
import polars as pl
import polars.selectors as cs
import pyarrow.parquet as pq
from customers import Rule, list_rule, pattern_rule, range_rule
from polars import col

KEY = "line_id"
UNIQUE = "tracking"
CSV_TEXT_COLUMNS = ["barcode"]
CSV_DATE_COLUMNS: list[str] = []

CURRENCIES = ["USD", "EUR", "GBP", "JPY", "CHF", "CAD", "SEK"]
CHANNELS = ["web", "mobile app", "marketplace", "call centre", "wholesale"]
OPENINGS = ["Leave at the door", "Ring twice, then wait", 'Mark the box "fragile"', "Für Frau Köhler", "No invoice"]
ENDINGS = ["thanks", "gate code on file", 'the 27" model, not the 24"', "after 5 pm, weekdays only", "call first"]


def timestamp(column: str) -> pl.Expr:
    """Polars reads a CSV timestamp as text. The selectors parse it only then, and leave a Parquet one as it is."""
    named = cs.by_name(column)
    return pl.coalesce((named & cs.string()).str.to_datetime("%Y-%m-%d %H:%M:%S"), named & cs.datetime())


RULES: dict[str, Rule] = {
    "key_prefix": ("left(line_id, 4) != 'ORD-'", "left(line_id, 4) <> 'ORD-'", ~col("line_id").str.starts_with("ORD-")),
    "sku_form": pattern_rule("sku", r"^[A-Z]{3}-[0-9]{4}-(S|M|L|XL)$"),
    "barcode_length": (
        "barcode != '' and len(barcode) != 13",
        "length(barcode) <> 13",
        col("barcode").str.len_chars() != 13,
    ),
    "currency_known": list_rule("currency", CURRENCIES),
    "channel_known": list_rule("channel", CHANNELS),
    "quantity_range": range_rule("quantity", 1, 500),
    "not_priced": ("unit_price <= 0", "unit_price <= 0", col("unit_price") <= 0),
    "total_wrong": (
        "abs(quantity * unit_price - discount - total) > 0.005",
        "abs(quantity * unit_price - discount - total) > 0.005",
        (col("quantity") * col("unit_price") - col("discount") - col("total")).abs() > 0.005,
    ),
    "discount_over_price": ("discount > unit_price", "discount > unit_price", col("discount") > col("unit_price")),
    "shipped_before_order": (
        "shipped_at < ordered_at",
        "shipped_at < ordered_at",
        timestamp("shipped_at") < timestamp("ordered_at"),
    ),
    "order_too_old": ("year(ordered_at) < 2020", "year(ordered_at) < 2020", timestamp("ordered_at").dt.year() < 2020),
    "shipped_unpaid": (
        "not paid and not isnull(shipped_at)",
        "not paid and shipped_at is not null",
        ~col("paid") & col("shipped_at").is_not_null(),
    ),
    "shipped_untracked": (
        "isnull(tracking) and not isnull(shipped_at)",
        "tracking is null and shipped_at is not null",
        col("tracking").is_null() & col("shipped_at").is_not_null(),
    ),
    "note_has_card": (
        "contains_match(note, '[0-9]{4}( [0-9]{4}){3}')",
        "regexp_matches(note, '[0-9]{4}( [0-9]{4}){3}')",
        col("note").str.contains("[0-9]{4}( [0-9]{4}){3}"),
    ),
    "note_says_test": (
        "instr(lower(note), 'test order') > 0",
        "contains(lower(note), 'test order')",
        col("note").str.to_lowercase().str.contains("test order", literal=True),
    ),
}


def create_tables(db: duckdb.DuckDBPyConnection, rows: int) -> None:
    """Creates `old`, ascending by key, and its refresh `new`. race.py defines h and pick."""
    db.execute(f"""
        create table old as select
          printf('ORD-%09d-%d', i // 3, 1 + i % 3) as line_id,
          pick(['TSH','MUG','CAP','BAG','PEN','MAT'],product,1) || if(h(i,2) % 400 = 0, '_', '-')
            || printf('%04d-', product % 10000) || pick(['S','M','L','XL'],product,3) as sku,
          if(h(i,4) % 40 = 0, null,
             printf('%013d', h(product,5) % 10000000000000)[if(h(i,4) % 300 = 1, 2, 1):]) as barcode,
          if(h(i,6) % 700 = 0, pick(['usd','EURO','$'],i,7), pick({CURRENCIES},i // 3,7)) as currency,
          if(h(i,8) % 2000 = 0, 'fax', pick({CHANNELS},i // 3,9)) as channel,
          case h(i,10) % 900 when 0 then 0 when 1 then 9999 else 1 + h(i,11) % 12 end::int as quantity,
          (if(h(i,12) % 1500 = 0, 0, 199 + h(product,13) % 40000) * 0.01)::decimal(12,2) as unit_price,
          (if(h(i,14) % 5 = 0, h(i,15) % 1500, 0) * 0.01)::decimal(12,2) as discount,
          (quantity * unit_price - discount + if(h(i,16) % 250 = 0, 0.01, 0))::decimal(12,2) as total,
          if(h(i,17) % 3000 = 0, timestamp '1970-01-01',
             timestamp '2023-01-01' + to_seconds(i // 3 * 40 + h(i // 3,18) % 40)) as ordered_at,
          if(h(i,19) % 8 = 0, null, ordered_at + to_seconds(h(i,20) % 400000 - 1000)) as shipped_at,
          h(i,21) % if(shipped_at is null, 2, 300) <> 0 as paid,
          if(shipped_at is null or h(i,22) % 150 = 0, null,
             printf('1Z%014X', h(if(h(i,23) % 500 = 0, i // 2, i),24))) as tracking,
          case when h(i,25) % 1000 = 0 then 'Charge 4000 1234 5678 ' || (1000 + h(i,26) % 9000) || ', please'
               when h(i,25) % 1000 = 1 then 'TEST ORDER, do not ship'
               when h(i,25) % 10 < 4 then pick({OPENINGS},i,27) || ', ref ' || h(i,26) % 1000000 || '; '
                 || pick({ENDINGS},i,28) end as note
        from (select i, h(i,0) % 60000 as product from range({rows}) r(i))
        order by line_id""")
    db.execute("""
        create table new as
        select * replace (paid or h(line_id,40) % 4 = 0 as paid,
                          coalesce(shipped_at, if(h(line_id,41) % 5 = 0, ordered_at + interval 6 day, null))
                            as shipped_at,
                          if(h(line_id,42) % 100 = 0, total - 1, total) as total,
                          if(h(line_id,43) % 300 = 0, 'Returned, "not as shown"', note) as note)
        from old where h(line_id,44) % 200 <> 0
        union all select * replace (line_id || 'R' as line_id) from old where h(line_id,45) % 150 = 0
        order by line_id""")


def write_parquet(db: duckdb.DuckDBPyConnection, query: str, path: str) -> None:
    pq.write_table(db.sql(query).to_arrow_table(), path, compression="zstd")
