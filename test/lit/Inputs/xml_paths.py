"""Writes random documents, and two transformations that read them by the same random paths. Takes a seed."""

import random
import sys
from xml.sax.saxutils import escape

rng = random.Random(int(sys.argv[1]))
pick = rng.choice
TEXTS = ["x", "é", " ", "\r\n", "&amp;", "&e;", "<![CDATA[<a>]]>", "<!-- <a k='1'> -->", "<?p <b>?>", "0123456789" * 5]


def element(depth):
    name = pick(["a", "a", "b", "b", "c", "p:a", "q:a"])
    attributes = "".join(f" {key}='{pick('123')}'" for key in ["k", "j", pick(["p:k", "q:k"])] if rng.random() < 0.4)
    attributes += " xmlns='urn:d'" if rng.random() < 0.05 else ""
    parts = [element(depth - 1) if depth and rng.random() < 0.7 else pick(TEXTS) for _ in range(rng.randrange(6))]
    return f"<{name}{attributes}>{''.join(parts)}</{name}>" if parts else f"<{name}{attributes}/>"


def step():
    name = pick(["a", "a", "b", "b", "c", "*", "p:a", "p:*", "*[name()='q:a']", "*[local-name()='a']"])
    tests = ["[1]", "[2]", "[@k]", "[@k='1']", "[@j!='1' and not(@p:k)]", "[@k][position()=2]", "[@k>1.5]", "[2!=@j]"]
    return name + pick([""] * 11 + tests)


def field(depth, pruned):
    ups = ["../" * up for up in range(depth - max(pruned, 1) + 1)]
    down = [step() for _ in range(rng.randrange(3))]
    end = pick([".", ".", "text()", "@k", "@p:k", "@*[name()='p:k']"])
    if pruned:
        return pick([pick(ups) + "/".join(down + [end]), "/r/c", "/r/@k"])
    # The text of the root would be the whole document, in every row.
    start = pick(ups[:-1] + ["", ""] + ([ups[-1], "/r/", "/*[1]/"] if down or "@" in end else []))
    return start + "/".join(down + [end])


def transformation(readers, field_path):
    steps = hops = ""
    for n, (loop, prune, options, fields) in enumerate(readers):
        listed = "".join(
            f"<field><name>f{i}</name><xpath>{escape(field_path(path))}</xpath><repeat>N</repeat></field>"
            for i, path in enumerate(fields)
        )
        steps += f"""<step><name>read{n}</name><type>getXMLData</type>{options}<fields>{listed}</fields>
            <file><name>.</name><filemask>.*xml</filemask></file>
            <loopxpath>{escape(loop)}</loopxpath><prunePath>{prune}</prunePath></step>
          <step><name>write{n}</name><type>TextFileOutput</type><separator>;</separator><enclosure>"</enclosure>
            <create_parent_folder>Y</create_parent_folder><format>UNIX</format>
            <file><name>${{OUT}}/{n}</name></file></step>"""
        hops += f"<hop><from>read{n}</from><to>write{n}</to></hop>"
    return f"<transformation><info><name>paths</name></info><order>{hops}</order>{steps}</transformation>"


for encoding in ["UTF-8", "UTF-16", "ISO-8859-1"]:
    with open(f"{encoding}.xml", "w", encoding=encoding, newline="") as file:
        file.write(f"<?xml version='1.0' encoding='{encoding}'?><!DOCTYPE r [<!ENTITY e '1<c>2</c>'>]>")
        file.write(f"<r k='0' xmlns:p='urn:p' xmlns:q='urn:p'>{''.join(element(3) for _ in range(60))}</r>\n")

readers = []
for n in range(24):
    pruned = 2 if n % 6 == 0 else 0
    loop = ["r", "a" if pruned else step()] + [step() for _ in range(rng.randrange(3))]
    options = "".join(f"<{tag}>{pick('YN')}</{tag}>" for tag in ["namespaceaware", "ignorecomments"])
    options += f"<limit>{pick([0, 0, 0, 25])}</limit>"
    readers.append(("/" + "/".join(loop), "/r/a" * bool(pruned), options, [field(len(loop), pruned) for _ in range(5)]))

for name, field_path in [("one-pass", str), ("tree", "({})[1]".format)]:
    with open(f"{name}.ktr", "w", encoding="utf-8") as file:
        file.write(transformation(readers, field_path))
