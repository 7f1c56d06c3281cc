"""Writes in.csv, and random.ktr, which sends it through random steps to files in ${OUT}. Takes a seed."""
import itertools
import random
import sys

from ktr import csv_input, keep, text_output, transformation

dice = random.Random(int(sys.argv[1]))
numbers = itertools.count()
steps, hops = [], []


def add(step, *sources):
    steps.append(step | {"name": f"step{next(numbers)}", "distribute": "N"})
    hops.extend((source, steps[-1]["name"]) for source in sources)
    return steps[-1]["name"]


def pick(fields, kind=None):
    return dice.choice([name for name in fields if kind in (None, fields[name])])


def new(fields, kind):
    fields[name := f"field{next(numbers)}"] = kind
    return name


def calculate(last, fields):
    kind, function = dice.choice([("Integer", "ADD"), ("Integer", "MULTIPLY"), ("Integer", "NVL"), ("String", "ADD"),
                                  ("String", "UPPER_CASE"), ("String", "NVL")])
    return add({"type": "Calculator", "calculation": {
        "field_a": pick(fields, kind), "field_b": pick(fields, kind), "calc_type": function, "value_type": kind,
        "field_name": new(fields, kind)}}, last)


def constant(last, fields):
    kind = dice.choice(["Integer", "String"])
    field = {"name": new(fields, kind), "type": kind, "nullif": dice.choice(["", "7", "-1"])}
    return add({"type": "Constant", "fields": {"field": field}}, last)


def condition(fields):
    return keep(pick(fields, "Integer"), dice.choice([">", ">", "<>", "<="]), "Integer", dice.randrange(-9, 9))


def filter_rows(last, fields):
    return add(keep("id", dice.choice([">", "<>"]), "Integer", dice.randrange(9000)), last)


def split_and_join(last, fields):
    split = add(condition(fields), last)
    step = steps[-1]
    name = new(fields, "String")
    step["send_true_to"], step["send_false_to"] = branches = [
        add({"type": "Constant", "fields": {"field": {"name": name, "type": "String", "nullif": value}}}, split)
        for value in ("yes", "no")]
    return add({"type": "Dummy"}, *branches)


def number(last, fields):
    return add({"type": "Sequence", "valuename": new(fields, "Integer"), "use_counter": "Y", "start_at": 1,
                "counter_name": f"counter{next(numbers)}", "increment_by": 3, "max_value": 10_000}, last)


def remove(last, fields):
    added = [name for name in fields if name.startswith("field")]
    if not added:
        return last
    del fields[name := dice.choice(added)]
    return add({"type": "SelectValues", "fields": {"remove": {"name": name}}}, last)


def sort(last, fields):
    key = {"name": pick(fields), "ascending": dice.choice("YN"), "case_sensitive": "Y"}
    return add({"type": "SortRows", "fields": {"field": key}}, last)


def unique(last, fields):
    return add({"type": "Unique", "fields": {"field": {"name": pick(fields, "Integer")}}}, last)


def write(last, fields):
    add(text_output(f"{len(steps)}", [(name, fields[name], "") for name in dice.sample(list(fields), 3)]), last)
    return last


def group(last, fields):
    key, total = pick(fields), {"aggregate": "total", "subject": pick(fields, "Integer"), "type": "MAX"}
    grouped = add({"type": "MemoryGroupBy", "group": {"field": {"name": key}}, "fields": {"field": total}}, last)
    add(text_output(f"{len(steps)}", []), grouped)
    return last


columns = {"id": "Integer", "count": "Integer", "word": "String"}
with open("in.csv", "w", encoding="utf-8") as file:
    file.write(",".join(columns) + "\n")
    for row in range(60_000):
        file.write(f"{row},{dice.choice(['', row % 19 - 9, row * 7919 % 5003])},{dice.choice(['', 'é', 'ab', row])}\n")

for _ in range(3):
    fields = dict(columns)
    last = add(csv_input("in.csv", [(name, kind, "") for name, kind in columns.items()]))
    for make in dice.sample([calculate] * 4 + [constant, filter_rows] * 2 +
                            [split_and_join, number, remove, sort, unique, write, group], 11):
        last = make(last, fields)
    write(last, fields)
with open("random.ktr", "w", encoding="utf-8") as file:
    file.write(transformation("random", *steps, hops=hops))
