"""The Shell entry."""

import os
from pathlib import Path

from jobs import fails, holds, rows, run, succeeds, write, xml


def script(text, **settings):
    return {"insertScript": True, "script": text, **settings}


def show(file, **settings):
    return script(f'printf "[%s]" "$@" >> {file}; echo >> {file}', **settings)


write({"windows.sh": b"\xef\xbb\xbf#!/usr/bin/env bash\r\nwords=(a b)\r\necho ${words[1]} > windows.txt\r\n",
       "bin/own.sh": 'dirname "$0" > own.txt', "wide.sh": "echo".encode("utf-16")})
os.mkdir("tmp")
log = run(
    succeeds("SHELL", **show("fixed.txt", argument0="${GREETING}", argument1="*")),
    succeeds("SHELL", filename="windows.sh"),
    succeeds("SHELL", filename=Path("bin/own.sh").absolute().as_uri(), work_directory="bin"),
    fails("SHELL", filename="wide.sh"),
    fails("SHELL", filename="none.sh"),
    fails("SHELL", **script('echo "$GREETING"; printf oops >&2; exit 7', set_logfile=True, logfile="own",
                            logext="log")),
    holds("exit_status == 7"),
    rows("text number:Integer", ["a b; touch injected", 1], ["$(touch injected)='", 2], ["", 3]),
    succeeds("SHELL", **show("all.txt", arg_from_previous=True)),
    succeeds("SHELL", **show("each.txt", arg_from_previous=True, exec_per_row=True)),
    fails("SHELL", **script('echo $2 >> stops.txt; [ $2 != 2 ]', arg_from_previous=True, exec_per_row=True)),
    options=["-DGREETING=good day", "-Djava.io.tmpdir=tmp"])
assert Path("fixed.txt").read_text() == "[good day][*]\n"
assert Path("windows.txt").read_text() == "b\n"
assert Path("bin/own.txt").read_text() == f"{Path('bin').absolute()}\n"
assert Path("all.txt").read_text() == "[a b; touch injected][1][$(touch injected)='][2][][3]\n"
assert Path("each.txt").read_text() == "[a b; touch injected][1]\n[$(touch injected)='][2]\n[][3]\n"
assert Path("stops.txt").read_text() == "1\n2\n"
assert not os.path.exists("injected") and os.listdir("tmp") == []
for text in (log, Path("own.log").read_text()):
    assert "(stdout) good day" in text and "(stderr) oops" in text, text
assert "UTF-16" in log

# Stored passwords are not in the environment, in the job or in one that it runs. A script may still spell one out.
connections = [{"name": name, "type": "SQLITE", "database": "shop.db", "username": "u", "password": password}
               for name, password in (("stored", "first-secret"), ("passed", "${PASSWORD}"))]
parameters = {"parameter": {"name": "PASSWORD", "default_value": "second-secret"}}
entries = [succeeds("CHECK_DB_CONNECTIONS", connections={"connection": [{"name": "stored"}, {"name": "passed"}]}),
           succeeds("SHELL", **script("env >> env.txt; echo ${PASSWORD} >> spelled.txt"))]
run(*entries, connection=connections, parameters=parameters)
Path("inner.kjb").write_text(Path("main.kjb").read_text().replace(xml({"logmessage": "outcome=True"}), ""))
run(succeeds("JOB", specification_method="filename", filename=Path("inner.kjb").absolute()))
assert "-secret" not in Path("env.txt").read_text()
assert Path("spelled.txt").read_text() == "second-secret\n" * 2
