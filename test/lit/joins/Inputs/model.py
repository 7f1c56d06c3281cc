"""`transformation` prints a file with every join. The name of a shape writes inputs, and the outputs to expect."""

import collections
import itertools
import os
import random
import sys

SOURCES = ["left", "right", "third"]
# For each source: the number of rows, and of keys to draw from.
SHAPES = {
    "sparse": [(30000, 40000), (30000, 60000), (500, 90000)],
    "dense": [(12000, 4000), (6000, 4000), (3000, 4000)],
    "skewed": [(3, 2), (20000, 3), (2, 3)],
    "empty_left": [(0, 1), (9000, 9000), (5, 5)],
    "empty_right": [(9000, 9000), (0, 1), (5, 5)],
}
NULLS = ("", "")


def tags(**children):
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in children.items())


def by_key(rows):
    groups = collections.defaultdict(list)
    for row in rows:
        groups[row[0]].append(row)
    return groups


def groups_in_order(*inputs):
    indexes = [by_key(rows) for rows in inputs]
    return [[index[key] for index in indexes] for key in sorted(set().union(*indexes))]


def merge_join(name, left_required, right_required):
    def model(left, right, _):
        for ones, twos in groups_in_order(left, right):
            if (ones or not left_required) and (twos or not right_required):
                yield from (one + two for one in ones or [NULLS] for two in twos or [NULLS])

    keys = tags(key="key")
    return "MergeJoin", SOURCES[:2], tags(join_type=name, step1="left", step2="right", keys_1=keys, keys_2=keys), model


def multiway(*inputs):
    for groups in groups_in_order(*inputs):
        for rows in itertools.product(*[group or [NULLS] for group in reversed(groups)]):
            yield sum(reversed(rows), ())


def merge_rows(left, right, _):
    for ones, twos in groups_in_order(left, right):
        for one, two in itertools.zip_longest(ones, twos):
            yield (two or one) + ("deleted" if not two else "new" if not one else "changed",)


def lookup(source, table):
    def model(*inputs):
        last = dict(inputs[SOURCES.index(table.removesuffix(" again"))])
        return (row + (last.get(row[0], "none"),) for row in inputs[SOURCES.index(source)])

    fields = tags(key=tags(name="key", field="key"), value=tags(name="text", default="none", type="String"))
    return "StreamLookup", [source, table], tags(**{"from": table}, lookup=fields), model


JOINS = {
    "inner": merge_join("INNER", True, True),
    "left_outer": merge_join("LEFT OUTER", True, False),
    "right_outer": merge_join("RIGHT OUTER", False, True),
    "full_outer": merge_join("FULL OUTER", False, False),
    "multiway": (
        "MultiwayMergeJoin",
        SOURCES,
        tags(join_type="FULL OUTER", number_input=3, step0="left", step1="right", step2="third",
             keys=tags(key="key") * 3),
        multiway,
    ),
    "differences": (
        "MergeRows",
        SOURCES[:2],
        tags(reference="left", compare="right", flag_field="flag", keys=tags(key="key"), values=tags(value="text")),
        merge_rows,
    ),
    "lookup": lookup("left", "right"),
    "rejoined": lookup("right", "right again"),
    "appended": ("Append", SOURCES[:2], tags(head_name="right", tail_name="left"), lambda left, right, _: right + left),
}


def transformation():
    steps, hops = [], []

    def add(name, kind, sources, settings):
        steps.append(tags(step=tags(name=name, type=kind, distribute="N") + settings))
        hops.extend(tags(hop=tags(**{"from": source}, to=name)) for source in sources)

    fields = tags(field=tags(name="key", type="Integer", format="0")) + tags(field=tags(name="text", type="String"))
    for name in SOURCES:
        add(name, "CsvInput", [], tags(filename=f"{name}.csv", separator=",", header="Y", fields=fields))
    add("right again", "Dummy", ["right"], "")
    for name, (kind, sources, settings, _) in JOINS.items():
        add(name, kind, sources, settings)
        output = tags(separator=",", header="N", format="UNIX", create_parent_folder="Y", file=tags(name=f"out/{name}"))
        add(f"write {name}", "TextFileOutput", [name], output)
    return tags(transformation=tags(order="\n".join(hops)) + "\n".join(steps))


def write(path, rows):
    with open(path, "w") as file:
        file.writelines(",".join(map(str, row)) + "\n" for row in rows)


def write_shape(shape):
    draw = random.Random(shape)
    inputs = []
    for name, (rows, keys) in zip(SOURCES, SHAPES[shape]):
        chosen = sorted(draw.randrange(keys) for _ in range(rows))
        inputs.append([(key, f"{name}{row}" + "." * draw.randrange(40)) for row, key in enumerate(chosen)])
        write(f"{name}.csv", [("key", "text")] + inputs[-1])
    os.makedirs("expected", exist_ok=True)
    for name, (*_, model) in JOINS.items():
        write(f"expected/{name}", model(*inputs))


if sys.argv[1] == "transformation":
    print(transformation())
else:
    write_shape(sys.argv[1])
