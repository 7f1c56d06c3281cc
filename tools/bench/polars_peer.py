"""polars_peer.py WORKLOAD DATA OUT: does the work in Polars, and prints the seconds taken, start-up excluded."""
import sys
import time
from typing import Any, Callable

import polars as pl

from shaped_data import WIDE_COLUMNS

workload, data, out = sys.argv[1:]
col = pl.col
ORDERS = dict(id=pl.Int64, customer=pl.Int64, ordered=pl.Date, status=pl.String, mode=pl.String, sku=pl.String,
              quantity=pl.Int64, price=pl.Float64, discount=pl.Float64, note=pl.String)
gross = (col("price") * col("quantity")).alias("gross")
# The small term makes up for binary rounding; ktrc's formulas compute in decimals.
net = ((gross * (1 - col("discount")) * 100 + 0.500001).floor() / 100).alias("net")


def band(amount: Any) -> Any:
    return pl.when(amount > 20000).then(pl.lit("high")).when(amount > 5000).then(pl.lit("mid")).otherwise(pl.lit("low"))


def scan(file: str, schema: dict[str, Any], **options: Any) -> Any:
    return pl.scan_csv(f"{data}/{file}", schema=schema, **options)


def orders() -> Any:
    return scan("orders.csv", ORDERS)


def large(rows: Any) -> Any:
    return rows.filter(col("quantity") > 25).select("id", "mode", gross, "note")


queries: dict[str, Callable[[], Any]] = {
    "transform": lambda: orders().filter(col("status") != "returned").select(
        "id", "ordered", col("ordered").dt.year().alias("year"), col("sku").str.to_uppercase().alias("code"),
        gross, "note"),
    "aggregate": lambda: orders().group_by("status", "mode").agg(
        col("id").count(), col("quantity").sum(), gross.sum(), col("price").max()).sort("status", "mode"),
    "lookup": lambda: orders().join(
        scan("customers.csv", dict(customer_id=pl.Int64, name=pl.String, city=pl.String)), left_on="customer",
        right_on="customer_id", how="left", maintain_order="left").select("id", "name", "city", "price"),
    "sort": lambda: orders().sort(["sku", "id"], descending=[False, True]).select(
        "sku", "id", "ordered", "price", "note"),
    "mapping": lambda: large(orders()).drop("note"),
    "script": lambda: orders().select("id", gross, band(gross).alias("band"),
                                      col("mode").str.to_uppercase() + "-" + col("sku").str.slice(4, 4)),
    "script-loop": lambda: orders().select(
        "id", col("note").str.split(" ").list.eval(pl.element().str.len_chars()).list.max(),
        col("sku").str.replace(r"^\D+0*", ""), col("ordered").dt.weekday() % 7),
    "interpreted": lambda: orders().filter(col("quantity") > 40).select("id", pl.struct(
        mode=col("mode").str.to_uppercase(), item=col("sku").str.slice(4), units=col("quantity")).struct.json_encode()),
    "formula": lambda: orders().with_columns(net).select(
        "id", "net", (col("net") / col("quantity") + 1e-9).floor().cast(pl.Int64).alias("unit"), band(col("net")),
        col("mode").str.to_uppercase() + "-" + col("ordered").dt.year().cast(pl.String)),
    "quoted": lambda: large(scan("quoted.csv", ORDERS, separator=";", decimal_comma=True)),
    "windows-1252": lambda: large(pl.read_csv(f"{data}/windows.csv", schema=ORDERS, encoding="windows-1252").lazy()),
    "text-input": lambda: large(orders()),
    "small-files": lambda: large(scan("small/*.csv", ORDERS)),
    "wide": lambda: scan("wide.csv", {f"c{n}": [pl.Int64, pl.Float64, pl.String, pl.Date][n % 4]
                                      for n in range(WIDE_COLUMNS)}).filter(col("c0") > 5000),
    "many-groups": lambda: orders().group_by("sku").agg(col("id").count(), col("quantity").sum()),
    "time-zone": lambda: scan("events.csv", dict(id=pl.Int64, at=pl.String)).with_columns(
        col("at").str.to_datetime("%Y-%m-%d %H:%M:%S", time_zone="Europe/Berlin").dt.convert_time_zone("UTC")),
    "merge-join": lambda: orders().set_sorted("id").join(
        scan("shipments.csv", dict(order_id=pl.Int64, carrier=pl.String, shipped=pl.Date)).set_sorted("order_id"),
        left_on="id", right_on="order_id").select("id", "sku", "carrier", "shipped"),
    "regex": lambda: orders().select(
        "id", col("sku").str.extract_groups(r"^([a-z]+)-(\d{3})(\d+)$"),
        col("note").str.replace_all("[aeiou]{2}", "_")).unnest("sku").drop("1"),
    "json": lambda: pl.read_json(f"{data}/orders.json", schema=dict(
        id=pl.Int64, item=pl.Struct(dict(quantity=pl.Int64, price=pl.Float64)), note=pl.String)
    ).lazy().unnest("item").filter(col("quantity") > 25).select("id", gross, "note"),
}

start = time.perf_counter()
queries[workload]().sink_csv(f"{out}/{workload}.csv", float_precision=2, datetime_format="%Y-%m-%d %H:%M:%S",
                             date_format="%d/%m/%Y" if workload == "transform" else None)
print(time.perf_counter() - start)
