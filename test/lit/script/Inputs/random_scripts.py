"""Prints a transformation of random scripts in the compiled subset, over awkward values. The argument is the seed."""

import random
import sys
from xml.sax.saxutils import escape

STEPS, STATEMENTS, ROWS = 6, 14, 120
TEXTS = [None, None, "a", "abc", "Abc-def", " 12 ", "12", "-0", "1e3", "0x1f", "-0xA", "010", "08", ".5x",
         "null", "straße",
         "Éé\u00a0", "😀", "a😀b😁", "\ud7a3\uffee", "long " * 9]
NUMBERS = [None, None, "0", "-0.0", "1", "2", "2.5", "-2.5", "-0.5", "0.125", "1.005", "12", "1E21", "1E-7", "3E9"]
INTEGERS = [None, "0", "1", "2", "3", "-1", "-4", "12", "4294967297", "9007199254740992"]
FIELDS = {"s": ("String", TEXTS), "t": ("String", TEXTS), "n": ("Number", NUMBERS), "m": ("Number", NUMBERS),
          "i": ("Integer", INTEGERS), "f": ("Boolean", [None, "Y", "N"]),
          "d": ("Date", [None, "2020/02/29 13:14:15.016", "1969/12/31 23:59:59.999", "1500/01/01 00:00:00.000"])}

# Each form has holes: {S} is a string, {T} a string or null, {N} a number or null, {B} a Boolean or null, and {A} any
# of them. {D} is a date or null, {X} may change its type from row to row, and {C} is good only as a condition.
LEAVES = {
    "S": ['""', '"a"', "'-'", '"12"', r'"\u00e9\t"', "vs", "String(s)", '(t || "")'],
    "T": ["s", "t", "(t == 'a' ? '' : t)"],
    "N": ["n", "m", "i", "i", "vn", "0", "1", "2", "-1", "0.5", "NaN", "Infinity", "-0"],
    "B": ["f", "true", "false"],
    "D": ["d"],
}
FORMS = {
    "S": ["({S} + {X})", "({X} + {S})", "({C} ? {S} : {S})", "String({X})", "({T} || {S})", "{S}.toUpperCase()",
          "{S}.toLowerCase()", "{S}.trim()", "{S}.substring({N}, {N})", "{S}.substring({A})", "{S}.substr({N}, {N})",
          "{S}.substr({N})", "{S}.slice({N}, {N})", "{S}.charAt({N})", "{S}.concat({A}, {A})", "{S}.replace('a', 'é')",
          "(vs.charAt(0) + vs.substring(1))", "(+{N}).toFixed(2)", "(+{N}).toFixed()", "(+{N}).toString()",
          "(s == null ? {S} : s.slice(1))", "describe({N})", "getVariable('WHO', {S})", "getVariable('NONE', {S})"],
    "T": ["{S}", "({C} ? {T} : null)", "({T} && {T})", "upper({T})", "lower({T})", "trim({T})", "substr({T}, 0, 2)",
          "substr({S} + 'ab', 1.5)", "replace(t, '[a-c](.)', '<$1>')", "date2str({D}, 'EEE d MMMM yy HH:mm:ss.SSS')",
          "num2str({N} || (f ? 0.5 : null), '#,##0.00')"],
    "N": [f"({{N}} {operator} {{N}})" for operator in ["+", "+", "||", "&&"]]
    + [f"({{A}} {operator} {{N}})" for operator in ["-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]]
    + [f"Math.{name}({{N}})" for name in ["abs", "floor", "ceil", "round", "sqrt"]]
    + ["(- {A})", "(~{N})", "({B} + {N})", "Number({A})", "parseFloat({A})", "parseInt({T})", "parseInt({A}, 10)",
       "Math.max({N}, {A}, {N})", "Math.min({N}, {N})", "Math.pow({N}, {N})", "abs({N})", "floor({T})", "ceil({N})",
       "{S}.length", "{S}.indexOf({A})", "{S}.indexOf({S}, {N})", "{S}.lastIndexOf({S})", "{S}.charCodeAt({N})",
       "({C} ? {N} : {N})", "trunc({N})", "indexOf({T}, {T})", "(d ? d.getTime() : 0)",
       "year({D})", "month({D})", "quarter({D})", "dateDiff({D}, {D}, 'd')", "clamp({N}, {N})",
       "(vn++)", "(--vn)", "(vn = {N}, vn)"],
    "B": [f"({{A}} {operator} {{A}})" for operator in ["==", "!=", "===", "!==", "<", "<=", ">", ">="]]
    + ["({T} < {T})", "({T} == {T})", "({A} == null)", "({A} === null)", "({A} != undefined)", "({A} === undefined)",
       "(!{C})", "({B} && {B})", "isNaN({A})", "isFinite({N})", "Boolean({A})", "{S}.equals({S})",
       "{S}.equalsIgnoreCase({A})", "isEmpty({T})", "isNum({T})", "({D} == null)"],
    "D": ["dateAdd({D}, 'm', {N} % 50)", "dateAdd({D}, 'wd', f ? -3.5 : null)",
          "({C} ? {D} : null)", "str2date('2021-14-' + ({N} & 63), 'yyyy-MM-dd')",
          "str2date(date2str({D}, 'dd/MM/yyyy'), 'dd/MM/yyyy')"],
    "A": ["{T}", "{N}", "{B}"],
    "X": ["{A}", "{A}", "({T} + {A})", "({C} ? {A} : {A})", "({A} || {A})", "({C} ? {A} : undefined)"],
    "C": ["{B}", "{A}", "({C} && {C})", "({C} || {C})", "(t != null && t.length > 1)"],
}
FUNCTIONS = """
function clamp(x, high) { if (x > high) return high; vn += 1; if (!x) { return null } return x }
function describe(x) {
  var vs
  switch (x) { case 0: return "none"; case null: vs = "?"; break; default: vs = "many"; case 1: vs = "" + vs + "!" }
  return vs + clamp(x, 2)
}
"""


class Holes(dict):
    def __init__(self, depth):
        self.depth = depth

    def __missing__(self, kind):
        if kind == "Do":
            return statement(self.depth - 1)
        if kind in LEAVES and (self.depth <= 0 or random.random() < 0.25):
            return random.choice(LEAVES[kind])
        forms = FORMS[kind] if self.depth > 0 or kind == "A" else ["{A}"]
        return random.choice(forms).format_map(Holes(self.depth - (kind in LEAVES or kind == "C")))


def statement(depth):
    forms = ["vs = {S};", "vn = {N}\n", "vs += {X};", "vn *= {A};"]
    if depth > 1:
        forms += ["if ({C}) {Do}", "if ({C}) {{ {Do} {Do} }} else {Do}",
                  "switch ({A}) {{ case {A}: {Do} case 1: if ({C}) break; default: {Do} break; case 'a': {Do} }}"]
    return random.choice(forms).format_map(Holes(depth))


def tags(**children):
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in children.items())


def script_step(name):
    lines = ["var vs = '' + s, vn = i", f"var {name} = trim(vs.charAt(0).toUpperCase()) + vs.substring(1)"]
    fields = tags(field=tags(name=name, type="String"))
    for index in range(STATEMENTS):
        variable = f"{name}_{index}"
        form, kind = random.choice([("{X}", "String"), ("{T}", "String"), ("{N}", "Number"), ("{B}", "Boolean"),
                                    ("1 / {N}", "Number"), ("{N} % 1000", "Integer"), ("{D}", "Date")])
        lines += [statement(2), f"var {variable} = {form.format_map(Holes(2))}; // as {kind}"]
        fields += tags(field=tags(name=variable, type=kind))
    if random.random() < 0.3:
        lines += ["trans_Status = CONTINUE_TRANSFORMATION; if (n > 2 && f) trans_Status = SKIP_TRANSFORMATION"]
    script = tags(jsScript_type=0, jsScript_name="Script", jsScript_script=escape("\n".join(lines) + FUNCTIONS))
    return tags(name=name, type="ScriptValueMod", compatible="N", jsScripts=tags(jsScript=script), fields=fields)


def grid():
    fields = "".join(tags(field=tags(name=name, type=kind)) for name, (kind, _) in FIELDS.items())
    rows = ("".join(tags(item=random.choice(values) or "") for _, values in FIELDS.values()) for _ in range(ROWS))
    return tags(name="grid", type="DataGrid", fields=fields, data="".join(tags(line=row) for row in rows))


random.seed(sys.argv[1])
names = [f"step{index}" for index in range(1, STEPS)] + ["last"]
hops = "".join(tags(hop=tags(**{"from": a}, to=b, enabled="Y")) for a, b in zip(["grid"] + names, names))
steps = "".join(tags(step=step) + "\n" for step in [grid(), *map(script_step, names)])
print(tags(transformation=tags(info=tags(name="random"), order=hops) + steps))
