"""Builds a job from a list of entries, runs it in the working folder, and checks which of them succeed."""

import json
import os
import re
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape


def xml(content):
    """A dictionary gives elements, and a list repeats one."""
    if isinstance(content, bool):
        return "Y" if content else "N"
    if not isinstance(content, dict):
        return escape(str(content), {"\r": "&#13;"})
    return "".join(f"<{tag}>{xml(item)}</{tag}>"
                   for tag, value in content.items() for item in (value if isinstance(value, list) else [value]))


def succeeds(kind, **settings):
    return True, {"type": kind, **settings}


def fails(kind, **settings):
    return False, {"type": kind, **settings}


def fields(*items):
    return {"field": list(items)}


def grid(columns, *values):
    """A Data grid step. A column is NAME or NAME:TYPE."""
    declared = [dict(zip(("name", "type"), f"{column}:String".split(":"))) for column in columns.split()]
    return {"name": "grid", "type": "DataGrid", "fields": fields(*declared),
            "data": {"line": [{"item": list(row)} for row in values]}}


def transformation(name, *steps, rejecting=None):
    """Writes a chain of steps. The error rows of the step named go to the step `rejected`, with `why` and `code`."""
    hops = [{"from": a["name"], "to": b["name"], "enabled": True} for a, b in zip(steps, steps[1:])]
    root = {"info": {"name": name}, "order": {"hop": hops}, "step": list(steps)}
    if rejecting:
        hops.append({"from": rejecting, "to": "rejected", "enabled": True})
        root["step"].append({"name": "rejected", "type": "Dummy"})
        root["step_error_handling"] = {"error": {
            "source_step": rejecting, "target_step": "rejected", "is_enabled": True,
            "descriptions_valuename": "why", "codes_valuename": "code"}}
    path = Path(f"{name}.ktr").absolute()
    path.write_text(xml({"transformation": root}))
    return {"specification_method": "filename", "filename": path}


def tapped(path):
    """The rows of a tap, as dictionaries."""
    heading, *lines = map(json.loads, Path(path).read_text().splitlines())
    return [dict(zip((field["name"] for field in heading["fields"]), line)) for line in lines]


def rows(columns, *values):
    """An entry that sets the result rows."""
    name = f"rows{len(list(Path().glob('rows*.ktr')))}"
    return succeeds("TRANS", **transformation(name, grid(columns, *values), {"name": "result", "type": "RowsToResult"}))


def holds(script):
    return succeeds("EVAL", script=script)


def result_files_are(*names):
    return holds("var found = previous_result.getResultFilesList().toArray().map(function(file) {"
                 f"return file.getFile().getName().getBaseName(); }}); found.sort().join(' ') == '{' '.join(names)}'")


def run(*entries, options=(), **job):
    """Gives all that the job has logged."""
    drawn = [{"name": "start", "type": "SPECIAL", "start": True}]
    drawn += [{"name": word, "type": "WRITE_TO_LOG", "logmessage": f"outcome={word}"} for word in ("True", "False")]
    hops, last = [], "start"
    for number, (_, entry) in enumerate(entries):
        name = f"entry{number}"
        drawn.append({"name": name, **entry})
        hops.append({"from": last, "to": name, "unconditional": True})
        hops += [{"from": name, "to": str(outcome), "evaluation": outcome} for outcome in (True, False)]
        last = name
    job.update(name="main", entries={"entry": drawn}, hops={"hop": hops})
    Path("main.kjb").write_text(xml({"job": job}))
    log = subprocess.run(["ktrc", "run", "main.kjb", *options], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                         text=True).stdout
    outcomes = [word == "True" for word in re.findall(r"outcome=(\w+)", log)]
    assert len(outcomes) == len(entries), log
    wrong = [(number, entry) for number, entry in enumerate(entries) if entry[0] != outcomes[number]]
    assert not wrong, f"{wrong}\n{log}"
    return log


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def check_tree(folder, expected):
    """The files below the folder, by their paths. A long run of digits in one stands as #."""
    found = {re.sub(r"\d{6,}", "#", os.path.relpath(Path(parent, name), folder)): Path(parent, name).read_text()
             for parent, _, names in os.walk(folder) for name in names}
    assert found == expected, found
