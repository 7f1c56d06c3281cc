"""random_formulas.py SEED: prints a transformation with random arithmetic over awkward values."""
import random
import sys
from xml.sax.saxutils import escape

rng = random.Random(int(sys.argv[1]))
WHOLE = ["", "0", "1", "-1", "3", "7", "-12", "100", "4503599627370497", "576460752303423487", "-9223372036854775807"]
REAL = ["", "0", "0.1", "0.2", "0.3", "-1.5", "3", "19.99", "0.0625", "0.000001", "1234567.891", "0.3333333333333333",
        "123456789012345.6", "-0.07"]
FIELDS = {"i": ("Integer", WHOLE), "j": ("Integer", WHOLE[:8]), "x": ("Number", REAL), "y": ("Number", REAL[:9]),
          "g": ("BigNumber", REAL + WHOLE)}


def number(depth):
    if depth == 0:
        return rng.choice([f"[{name}]" for name in "ijjxyyg"] + ["1", "3", "100", "0.5", "8", "1.21", "15%"])
    a, b = number(depth - 1), number(rng.randrange(depth))
    return rng.choice([f"({a} {sign} {b})" for sign in "+-**///"] + [
        f"({b} - {a})", f"({a} / {b} * {b})", f"-{a}", f"ABS({a})", f"INT({a})", f"MOD({a};{b})", f"MAX({a};{b})",
        f"MIN({a};{b})", f"AVERAGE({a};{b};1)", f"IF({comparison(depth - 1)};{a};{b})"])


def comparison(depth):
    return f"{number(depth)} {rng.choice(['=', '<>', '<', '<=', '>', '>='])} {number(0)}"


def formula(index):
    kind = rng.choice(["Number", "Number", "Integer", "Boolean"])
    text = (comparison if kind == "Boolean" else number)(rng.randint(1, 3))
    # Division by zero would end the run, and so would an Integer out of range.
    failure = f"ISERR(ISODD(1.01 * {text}))" if kind == "Integer" else f"ISERR({text})"
    return (f"<formula><field_name>r{index}</field_name><value_type>{kind}</value_type>"
            f"<formula_string>{escape(f'IF({failure};NA();{text})')}</formula_string></formula>")


fields = "".join(f"<field><name>{name}</name><type>{kind}</type><format>#.#</format></field>"
                 for name, (kind, _) in FIELDS.items())
lines = "".join("<line>" + "".join(f"<item>{rng.choice(values)}</item>" for _, values in FIELDS.values()) + "</line>"
                for _ in range(300))
print(f"""<transformation><order><hop><from>in</from><to>out</to><enabled>Y</enabled></hop></order>
<step><name>in</name><type>DataGrid</type><fields>{fields}</fields><data>{lines}</data></step>
<step><name>out</name><type>Formula</type>{"".join(map(formula, range(16)))}</step></transformation>""")
