"""duckdb_peer.py WORKLOAD DATA OUT: does the work in DuckDB, and prints the seconds taken, start-up excluded."""
import sys
import time

import duckdb

from shaped_data import WIDE_COLUMNS

workload, data, out = sys.argv[1:]


def read(file: str, columns: str, options: str = "") -> str:
    typed = ", ".join("'{}': '{}'".format(*column.split()) for column in columns.split(", "))
    return f"read_csv('{data}/{file}', header=true, auto_detect=false, columns={{{typed}}}{options})"


def read_orders(file: str = "orders.csv", options: str = "") -> str:
    return read(file, "id BIGINT, customer BIGINT, ordered DATE, status VARCHAR, mode VARCHAR, sku VARCHAR, "
                      "quantity BIGINT, price DOUBLE, discount DOUBLE, note VARCHAR", options)


def large(source: str) -> str:
    return f"SELECT id, mode, {gross}, note FROM {source} WHERE quantity > 25"


orders = read_orders()
gross = "(price * quantity)::DECIMAL(18,2) AS gross"
wide = ", ".join(f"c{n} " + ["BIGINT", "DECIMAL(9,2)", "VARCHAR", "DATE"][n % 4] for n in range(WIDE_COLUMNS))
sku_parts = r"regexp_extract(sku, '^([a-z]+)-(\d{3})(\d+)$', ['prefix', 'family', 'item'])"
query = {
    "transform": f"SELECT id, strftime(ordered, '%d/%m/%Y') AS ordered, year(ordered) AS year, "
                 f"upper(sku) AS code, {gross}, note FROM {orders} WHERE status <> 'returned'",
    "aggregate": "SELECT status, mode, count(id), sum(quantity), sum(price * quantity), max(price) "
                 f"FROM {orders} GROUP BY ALL ORDER BY 1, 2",
    "lookup": f"SELECT id, name, city, price::DECIMAL(18,2) FROM {orders} o LEFT JOIN "
              f"{read('customers.csv', 'customer_id BIGINT, name VARCHAR, city VARCHAR')} c "
              "ON o.customer = c.customer_id",
    "sort": f"SELECT sku, id, ordered, price::DECIMAL(18,2), note FROM {orders} ORDER BY sku, id DESC",
    "mapping": f"SELECT id, mode, {gross} FROM {orders} WHERE quantity > 25",
    "script": f"SELECT id, {gross}, CASE WHEN price * quantity > 20000 THEN 'high' "
              "WHEN price * quantity > 5000 THEN 'mid' ELSE 'low' END, "
              f"upper(mode) || '-' || substr(sku, 5, 4) FROM {orders}",
    "script-loop": "SELECT id, list_max([length(word) FOR word IN string_split(note, ' ')]), "
                   rf"regexp_replace(sku, '^\D+0*', ''), dayofweek(ordered) FROM {orders}",
    "interpreted": "SELECT id, json_object('mode', upper(mode), 'item', substr(sku, 5), 'units', quantity) "
                   f"FROM {orders} WHERE quantity > 40",
    # The small terms make up for binary rounding; ktrc computes in decimals.
    "formula": "SELECT id, net::DECIMAL(18,2), floor(net / quantity + 1e-9)::BIGINT, "
               "CASE WHEN net > 20000 THEN 'high' WHEN net > 5000 THEN 'mid' ELSE 'low' END, "
               "upper(mode) || '-' || year(ordered) FROM (SELECT *, "
               f"floor(price * quantity * (1 - discount) * 100 + 0.500001) / 100 AS net FROM {orders})",
    "quoted": large(read_orders("quoted.csv", ", delim=';', decimal_separator=',', quote='\"', escape='\"'")),
    "windows-1252": large(read_orders("windows.csv", ", encoding='latin-1'")),
    "text-input": large(orders),
    "small-files": large(read_orders("small/*.csv")),
    "wide": f"SELECT * FROM {read('wide.csv', wide)} WHERE c0 > 5000",
    "many-groups": f"SELECT sku, count(id), sum(quantity)::BIGINT FROM {orders} GROUP BY sku",
    "time-zone": "SELECT id, \"at\" AT TIME ZONE 'Europe/Berlin' AT TIME ZONE 'UTC' "
                 f"FROM {read('events.csv', 'id BIGINT, at TIMESTAMP')}",
    "merge-join": f"SELECT id, sku, carrier, shipped FROM {orders} JOIN "
                  f"{read('shipments.csv', 'order_id BIGINT, carrier VARCHAR, shipped DATE')} ON id = order_id",
    "regex": "SELECT id, parts.family, parts.item, regexp_replace(note, '[aeiou]{2}', '_', 'g') "
             f"FROM (SELECT id, note, {sku_parts} AS parts FROM {orders})",
    "json": f"SELECT id, (item.price * item.quantity)::DECIMAL(18,2), note FROM read_json('{data}/orders.json', "
            "format='array', columns={id: 'BIGINT', item: 'STRUCT(quantity BIGINT, price DOUBLE)', note: 'VARCHAR'}) "
            "WHERE item.quantity > 25",
}[workload]

connection = duckdb.connect(config={"autoinstall_known_extensions": False})
connection.execute("SET enable_progress_bar = false")
start = time.perf_counter()
connection.execute(f"COPY ({query}) TO '{out}/{workload}.csv'")
print(time.perf_counter() - start)
