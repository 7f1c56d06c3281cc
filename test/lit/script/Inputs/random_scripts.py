"""Prints a transformation of random scripts in the compiled subset, over awkward values. The argument is the seed."""

import itertools
import random
import sys
from xml.sax.saxutils import escape

STEPS, STATEMENTS, ROWS = 6, 12, 120
TEXTS = [None, None, "a", "abc", "Abc-def", " 12 ", "12", "-0", "1e3", "0x1f", "-0xA", "010", "08", ".5x",
         "null", "straße", "Éé\u00a0", "😀", "a😀b😁", "\ud7a3\uffee", "long " * 9]
NUMBERS = [None, None, "0", "-0.0", "1", "2", "2.5", "-2.5", "-0.5", "0.125", "1.005", "12", "1E21", "1E-7", "3E9"]
INTEGERS = [None, "0", "1", "2", "3", "-1", "-4", "12", "4294967297", "9007199254740992"]
FIELDS = {"s": ("String", TEXTS), "t": ("String", TEXTS), "n": ("Number", NUMBERS), "m": ("Number", NUMBERS),
          "i": ("Integer", INTEGERS), "f": ("Boolean", [None, "Y", "N"]),
          "d": ("Date", [None, "2020/02/29 13:14:15.016", "1969/12/31 23:59:59.999", "1500/01/01 00:00:00.000"]),
          "z": ("Timestamp", [None, "2020/02/29 13:14:15.016999999", "1969/12/31 23:59:59.999500000"])}

# Each form has holes: {S} is a string, {T} a string or null, {N} a number or null, {B} a Boolean or null, and {A} any
# of them. {D} is a date or null, {X} may change its type from row to row, and {C} is good only as a condition.
# {L} is an array of strings, {U} a string that may be undefined, {R} a regular expression and {J} a valid Date object.
LEAVES = {
    "S": ['""', '"a"', "'-'", '"12"', r'"\u00e9\t"', "vs", "String(s)", '(t || "")'],
    "T": ["s", "t", "(t == 'a' ? '' : t)"],
    "N": ["n", "m", "i", "i", "vn", "0", "1", "2", "-1", "0.5", "NaN", "Infinity", "-0"],
    "B": ["f", "true", "false"],
    "D": ["d"],
    "L": ["va", "vs.split('')", "['a', 'b']", "[s, t]"],
    "U": ["ks", "va[0]"],
    "J": ["new Date(vd.getTime())", "new Date(2020, 1, 29)"],
    "R": ["/a/", "/./g", "/[^a-z]/gi", r"/\s+/g", r"/(\d)(x)?/", "/^|B/gim", r"/\b/g", r"/(\W)|c$/g", "/x*/g", "/()/",
          r"/[\ud83d-\ud83e]/", r"/[^\S]{1,2}?(?=\w)/", "new RegExp('é|-', 'g')", "/😀/g"],
}
FORMS = {
    "S": ["{S}.replace({R}, {A})", "{S}.replace({R}, '[$1|$&|$`$$ $2$01]')", "{S}.replace({U}, '$&$1')",
          "{L}.join({U})", "('' + {L})", "(typeof {U})", "(typeof {A})", "('' + {S}.match({R}))", "initCap({T})",
          "String(/(a)|(.)$/.exec({A}))", "getDigitsOnly({U})", "String([{N}, {B}, {U}].reverse())", "({U} || {S})",
          "({S} + {X})", "({X} + {S})", "({C} ? {S} : {S})", "String({X})", "({T} || {S})", "{S}.toUpperCase()",
          "{S}.toLowerCase()", "{S}.trim()", "{S}.substring({N}, {N})", "{S}.substring({A})", "{S}.substr({N}, {N})",
          "{S}.substr({N})", "{S}.slice({N}, {N})", "{S}.charAt({N})", "{S}.concat({A}, {A})", "{S}.replace('a', 'é')",
          "(vs.charAt(0) + vs.substring(1))", "(+{N}).toFixed(2)", "(+{N}).toFixed()", "(+{N}).toString()",
          "(s == null ? {S} : s.slice(1))", "describe({N})", "getVariable('WHO', {S})", "getVariable('NONE', {S})"],
    "L": ["{S}.split({R})", "{S}.split({U})", "{S}.split('a', 2)", "{L}.slice({N}, {N})", "{L}.concat({L}, {T})",
          "{L}.slice().sort()", "({S}.match(/[a-c]|[^a]/g) || [])"],
    "U": ["{L}[{N}]", "{S}[{N}]", "{T}", "upper({U})", "({C} ? {U} : undefined)", "find({L}.slice(), {S})", "vb.pop()",
          "vb.shift()", "lpad({U}, 'xy', {N} % 9)"],
    "J": ["new Date(({N} & 255) + 1900, {N} & 31, {N} & 63, {N} & 31)", "new Date({N} & 0xffffff)"],
    "T": ["rpad({T}, '0', 4)", "ltrim({T})", "rtrim({T})", "{S}", "({C} ? {T} : null)", "({T} && {T})",
          "upper({T})", "lower({T})", "trim({T})", "substr({T}, 0, 2)",
          "substr({S} + 'ab', 1.5)", "replace(t, '[a-c](.)', '<$1>')", "date2str({D}, 'EEE d MMMM yy HH:mm:ss.SSS')",
          "num2str({N} || (f ? 0.5 : null), '#,##0.00')", "num2str({N} || 1)", "num2str({N} || 2, '#,##0.0', 'de')",
          "date2str({D}, 'EEEE MMM', 'FR')", "decode({T}, 'a', {S}, {T}, {T}, {S})"],
    "N": [f"({{N}} {operator} {{N}})" for operator in ["+", "+", "||", "&&"]]
    + [f"({{A}} {operator} {{N}})" for operator in ["-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]]
    + [f"Math.{name}({{N}})" for name in ["abs", "floor", "ceil", "round", "sqrt", "log", "exp", "sin", "acos"]]
    + [f"{{J}}.get{part}()" for part in ["FullYear", "Month", "Date", "Day", "UTCHours", "Year", "TimezoneOffset"]]
    + ["{L}.length", "{L}.indexOf({T})", "{S}.search({R})", "(+{U})", "(+[{N}, -0, 2][{N}])", "({J} - {D})", "(+kn)",
       "{J}.setMonth({N} % 1e5)", "{J}.setHours({N} % 1e5, {N} % 1e5)", "new Date({N}).getSeconds()", "total",
       "Date.UTC({N} % 1e4, {N} % 1e4)", "(d ? d.getDate() : 0)", "getDayNumber({D}, 'w')", "vb.push(t)", "week({D})",
       "str2num(' 1,500.' + {S}.slice(0, 2))", "str2num(f ? 'null' : '' + i, '0.0')",
       "str2num('1.200,' + (i & 7), '#,##0.0', 'de')",
       "decode({N}, 1, {N}, {N}, 3)", "Math.atan2({N}, {N})", "dateDiff(z, {D}, 'ss')", "(z - {J})"]
    + ["(- {A})", "(~{N})", "({B} + {N})", "Number({A})", "parseFloat({A})", "parseInt({T})", "parseInt({A}, 10)",
       "Math.max({N}, {A}, {N})", "Math.min({N}, {N})", "Math.pow({N}, {N})", "abs({N})", "floor({T})", "ceil({N})",
       "{S}.length", "{S}.indexOf({A})", "{S}.indexOf({S}, {N})", "{S}.lastIndexOf({S})", "{S}.charCodeAt({N})",
       "({C} ? {N} : {N})", "trunc({N})", "indexOf({T}, {T})", "(d ? d.getTime() : 0)",
       "year({D})", "month({D})", "quarter({D})", "dateDiff({D}, {D}, 'd')", "clamp({N}, {N})",
       "(vn++)", "(--vn)", "(vn = {N}, vn)"],
    "B": [f"({{A}} {operator} {{A}})" for operator in ["==", "!=", "===", "!==", "<", "<=", ">", ">="]]
    + ["/b|[^a-z]/i.test({A})", "({U} === {U})", "({U} == {A})", "({U} === null)", "({U} < {U})", "({J} < {D})",
       "isWorkingDay({D})", "isDate({D})", "isDate({U})", "({T} < {T})", "({T} == {T})",
       "({A} == null)", "({A} === null)", "({A} != undefined)", "({A} === undefined)",
       "(!{C})", "({B} && {B})", "isNaN({A})", "isFinite({N})", "Boolean({A})", "{S}.equals({S})",
       "{S}.equalsIgnoreCase({A})", "isEmpty({T})", "isNum({T})", "({D} == null)"],
    "D": ["truncDate({D}, 4)", "dateAdd({D}, 'm', {N} % 50)", "dateAdd({D}, 'wd', f ? -3.5 : null)",
          "({C} ? {D} : null)", "str2date('2021-14-' + ({N} & 63), 'yyyy-MM-dd')",
          "str2date(date2str({D}, 'dd/MM/yyyy'), 'dd/MM/yyyy')"],
    "A": ["{T}", "{N}", "{B}"],
    "X": ["{U}", "({U} + {A})", "{A}", "{A}", "({T} + {A})", "({C} ? {A} : {A})", "({A} || {A})",
          "({C} ? {A} : undefined)"],
    "C": ["{B}", "{A}", "({C} && {C})", "({C} || {C})", "(t != null && t.length > 1)"],
}
STARTS = ["var total = 0", "var total = i + 1, ks = s"]
FUNCTIONS = """
function clamp(x, high) { if (x > high) return high; vn += 1; if (!x) { return null } return x }
function find(items, part) {
  for (var at = 0; at < items.length; at++) if (("" + items[at]).indexOf(part) >= 0) return items[at]
}
function describe(x) {
  var vs
  switch (x) { case 0: return "none"; case null: vs = "?"; break; default: vs = "many"; case 1: vs = "" + vs + "!" }
  return vs + clamp(x, 2)
}
"""
COUNTERS = (f"k{number}" for number in itertools.count())


class Holes(dict):
    def __init__(self, depth):
        self.depth = depth

    def __missing__(self, kind):
        if kind == "Do":
            return statement(self.depth - 1)
        if kind in LEAVES and (self.depth <= 0 or kind not in FORMS or random.random() < 0.25):
            return random.choice(LEAVES[kind])
        forms = FORMS[kind] if self.depth > 0 or kind == "A" else ["{A}"]
        return random.choice(forms).format_map(Holes(self.depth - (kind in LEAVES or kind == "C")))


def statement(depth):
    forms = ["vs = {S};", "vn = {N}\n", "vs += {X};", "vn *= {A};", "ks = {U};", "kn = {N};", "total += 1;",
             "va = {L}.slice();", "va[{N} & 3] = {T};", "va.unshift({T});", "vd.setDate({N} & 63);"]
    if depth > 1:
        forms += ["if ({C}) {Do}", "if ({C}) {{ {Do} {Do} }} else {Do}",
                  "switch ({A}) {{ case {A}: {Do} case 1: if ({C}) break; default: {Do} break; case 'a': {Do} }}",
                  "for (var # = 0; # < 3; #++) {{ if ({C}) continue; {Do} if ({C}) break; vn += # }}",
                  "{{ var # = {N} & 3; while (#-- > 0) {Do} }}",
                  "{{ var # = 0; do {{ {Do} vs = vs.slice(-9) + # }} while (++# < ({C} ? 40 : 2) && va.length < 9) }}",
                  "for each (var # in {S}.split('', 4)) {{ vs += #; {Do} }}"]
    return random.choice(forms).replace("#", next(COUNTERS)).format_map(Holes(depth))


def tags(**children):
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in children.items())


def script_step(name):
    lines = ["var vs = '' + s, vn = i, va = vs.split(' '), vb = vs.split('a'), vd = new Date(0), ks, kn",
             f"var {name} = trim(vs.charAt(0).toUpperCase()) + vs.substring(1)"]
    fields = tags(field=tags(name=name, type="String"))
    for index in range(STATEMENTS):
        variable = f"{name}_{index}"
        form, kind = random.choice([("{X}", "String"), ("{T}", "String"), ("{N}", "Number"), ("{B}", "Boolean"),
                                    ("1 / {N}", "Number"), ("{N} % 1000", "Integer"), ("{D}", "Date")])
        lines += [statement(random.choice([2, 2, 3])), "vs = vs.slice(0, 50); if (ks) ks = ks.slice(0, 50);",
                  f"var {variable} = {form.format_map(Holes(2))}; // as {kind}"]
        fields += tags(field=tags(name=variable, type=kind))
    if random.random() < 0.3:
        lines += ["if (m) trans_Status = CONTINUE_TRANSFORMATION; if (n > 2 && f) trans_Status = SKIP_TRANSFORMATION"]
    script = tags(jsScript_type=0, jsScript_name="Script", jsScript_script=escape("\n".join(lines) + FUNCTIONS))
    start = tags(jsScript_type=1, jsScript_name="Start", jsScript_script=random.choice(STARTS))
    return tags(name=name, type="ScriptValueMod", compatible="N", fields=fields,
                jsScripts=tags(jsScript=script) + tags(jsScript=start))


def grid():
    fields = "".join(tags(field=tags(name=name, type=kind)) for name, (kind, _) in FIELDS.items())
    rows = ("".join(tags(item=random.choice(values) or "") for _, values in FIELDS.values()) for _ in range(ROWS))
    return tags(name="grid", type="DataGrid", fields=fields, data="".join(tags(line=row) for row in rows))


random.seed(sys.argv[1])
names = [f"step{index}" for index in range(1, STEPS)] + ["last"]
hops = "".join(tags(hop=tags(**{"from": a}, to=b, enabled="Y")) for a, b in zip(["grid"] + names, names))
steps = "".join(tags(step=step) + "\n" for step in [grid(), *map(script_step, names)])
print(tags(transformation=tags(info=tags(name="random"), order=hops) + steps))
