"""java_classes.py TEST JAVA|JS [TAP]: prints a transformation with the test's cases, or checks the tap of its run."""
import json
import pathlib
import re
import sys
from xml.sax.saxutils import escape

PACKAGES = {
    "lang": "String StringBuilder StringBuffer Boolean Byte Short Character Integer Long Float Double Math",
    "math": "BigDecimal MathContext RoundingMode",
    "text": "SimpleDateFormat DecimalFormat DecimalFormatSymbols Normalizer",
    "util": "Date Locale",
    "net": "URLEncoder URLDecoder",
}
# Each field has a type, a text, and what makes the same Java object of it in a script.
FIELDS = {
    "s": ("String", "Ñandú 12", "new String(s)"),
    "t": ("String", "[aú ]", "new String(t)"),
    "z": ("String", "", "z"),
    "i": ("Integer", "1234567", "new Long(i)"),
    "x": ("Number", "-1234.565", "new Double(x)"),
    "g": ("BigNumber", "12.25", "BigDecimal.valueOf(g)"),
    "d": ("Date", "2021/07/04 13:05:09.250", "new Date(d.getTime())"),
}


def qualified(code):
    for package, classes in PACKAGES.items():
        code = re.sub(rf"\b({classes.replace(' ', '|')})\b", rf"java.{package}.\1", code)
    return code


def cases(test, language):
    found = re.findall(rf"^(?:BOTH|{language}): (.*?) +=> (.*)", pathlib.Path(test).read_text(), re.MULTILINE)
    return [(qualified(code), json.loads(expected)) for code, expected in found]


def expressions(codes):
    lines = [f'k == {k} ? "" + ({escape(code)}) : r' for k, code in enumerate(codes)]
    return "<type>Janino</type>" + "".join(
        f"<formula><field_name>r</field_name><replace_field>r</replace_field><formula_string>{line}</formula_string>"
        "</formula>" for line in lines)


def script(codes):
    lines = [f"{name} = {qualified(made)};" for name, (_, _, made) in FIELDS.items()]
    lines += [f'if (k == {k}) r = "" + ({code});' for k, code in enumerate(codes)]
    text = escape("\n".join(lines))
    return ("<type>ScriptValueMod</type><compatible>N</compatible>"
            "<fields><field><name>r</name><type>String</type><replace>Y</replace></field></fields><jsScripts><jsScript>"
            f"<jsScript_type>0</jsScript_type><jsScript_script>{text}</jsScript_script></jsScript></jsScripts>")


def transformation(codes, language):
    """Row k computes case k into the field r. A row that fails goes down an error hop."""
    kinds = {"k": "Integer", "r": "String"} | {name: kind for name, (kind, _, _) in FIELDS.items()}
    fields = "".join(f"<field><name>{name}</name><type>{kind}</type></field>" for name, kind in kinds.items())
    items = "".join(f"<item>{text}</item>" for _, text, _ in FIELDS.values())
    lines = "".join(f"<line><item>{k}</item><item/>{items}</line>" for k in range(len(codes)))
    hops = "".join(f"<hop><from>{source}</from><to>{target}</to><enabled>Y</enabled></hop>"
                   for source, target in [("in", "cases"), ("cases", "out"), ("cases", "failed")])
    return f"""<transformation><order>{hops}</order>
<step><name>in</name><type>DataGrid</type><fields>{fields}</fields><data>{lines}</data></step>
<step><name>cases</name>{(expressions if language == "JAVA" else script)(codes)}</step>
<step><name>out</name><type>Dummy</type></step><step><name>failed</name><type>Dummy</type></step>
<step_error_handling><error><source_step>cases</source_step><target_step>failed</target_step>
<is_enabled>Y</is_enabled></error></step_error_handling></transformation>"""


def main(test, language, tap=None):
    codes, expected = zip(*cases(test, language))
    if not tap:
        return print(transformation(codes, language))
    results = {row[0]: row[1] for row in map(json.loads, pathlib.Path(tap).read_text().split("\n")[1:-1])}
    wrong = [f"{code} gives {results.get(k, 'fails')!r}, not {want!r}"
             for k, (code, want) in enumerate(zip(codes, expected)) if results.get(k, "fails") != want]
    sys.exit("\n".join(wrong) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
