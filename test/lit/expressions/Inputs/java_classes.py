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
    return "<type>Janino</type>" + "".join(
        f"<formula><field_name>r{index}</field_name><value_type>String</value_type>"
        f'<formula_string>"" + ({escape(code)})</formula_string></formula>' for index, code in enumerate(codes))


def script(codes):
    lines = [f"{name} = {qualified(made)};" for name, (_, _, made) in FIELDS.items()]
    lines += [f'var r{index} = "" + ({code});' for index, code in enumerate(codes)]
    fields = "".join(f"<field><name>r{index}</name><type>String</type></field>" for index in range(len(codes)))
    text = escape("\n".join(lines))
    return (f"<type>ScriptValueMod</type><compatible>N</compatible><fields>{fields}</fields><jsScripts><jsScript>"
            f"<jsScript_type>0</jsScript_type><jsScript_script>{text}</jsScript_script></jsScript></jsScripts>")


def main(test, language, tap=None):
    codes, expected = zip(*cases(test, language))
    if tap:
        row = json.loads(pathlib.Path(tap).read_text().split("\n")[1])[len(FIELDS):]
        wrong = [f"{code} gives {got!r}, not {want!r}"
                 for code, want, got in zip(codes, expected, row, strict=True) if got != want]
        sys.exit("\n".join(wrong) or 0)
    fields = "".join(f"<field><name>{name}</name><type>{kind}</type></field>" for name, (kind, _, _) in FIELDS.items())
    items = "".join(f"<item>{text}</item>" for _, text, _ in FIELDS.values())
    print(f"""<transformation><order><hop><from>in</from><to>out</to><enabled>Y</enabled></hop></order>
<step><name>in</name><type>DataGrid</type><fields>{fields}</fields><data><line>{items}</line></data></step>
<step><name>out</name>{(expressions if language == "JAVA" else script)(codes)}</step></transformation>""")


if __name__ == "__main__":
    main(*sys.argv[1:])
