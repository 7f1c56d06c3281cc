"""Writes a small project of jobs and transformations into the folder given."""
import pathlib
import sys

import ktr

PEOPLE = [("id", "Integer", "0"), ("name", "String", "")]


def log(name, level, message):
    return {"name": name, "type": "WriteToLog", "loglevel": f"log_level_{level}", "logmessage": message,
            "limitRows": "Y", "limitRowsNumber": 1}


def with_parameter(text):
    parameter = "<name>DAY</name><default_value>Monday</default_value><description>The day</description>"
    return text.replace("</info>", f"<parameters><parameter>{parameter}</parameter></parameters></info>")


def named_by_variable(name):
    return {"name": "Choose", "type": "SetVariable", "fields": {"field": {
        "field_name": name, "variable_name": "NEXT", "variable_type": "PARENT_JOB"}}}


grid = {"name": "Grid", "type": "DataGrid", "fields": {"field": {"name": "file", "type": "String"}},
        "data": {"line": {"item": "people"}}}
secret = {"name": "Set", "type": "SET_VARIABLES", "fields": {"field": {
    "variable_name": "SECRET", "variable_value": "hunter2", "variable_type": "JVM"}}}
files = {
    "in.csv": "id,name\n1,Ann\n2,Bo\n3,Cy\n",
    "people.ktr": with_parameter(ktr.transformation(
        "people", ktr.csv_input("in.csv", PEOPLE), ktr.keep("id", ">", "Integer", 1),
        log("Say", "basic", "it is ${DAY}"), log("Whisper", "debug", "quietly"), ktr.text_output("out", PEOPLE))),
    "choose.ktr": ktr.transformation("choose", grid, named_by_variable("file")),
    "long.ktr": ktr.transformation("long", {"name": "Many", "type": "RowGenerator", "limit": 10**15},
                                   {"name": "Random", "type": "RandomValue",
                                    "fields": {"field": {"name": "r", "type": "random number"}}},
                                   ktr.keep("r", "<", "Number", 0)),
    "unknown.ktr": ktr.transformation("unknown", grid, {"name": "Odd", "type": "NoSuchStep"}),
    "inner.kjb": ktr.job("inner", ktr.run_entry("people", set_logfile="Y", logfile="${OUT}/logs/people", logext="log",
                                                create_parent_folder="Y", loglevel="Debug")),
    "outer.kjb": ktr.job("outer", {"name": "inner", "type": "JOB", "filename": "inner.kjb"}),
    "chosen.kjb": ktr.job("chosen", ktr.run_entry("choose"), ktr.run_entry("${NEXT}")),
    "unsupported.kjb": ktr.job("unsupported", ktr.run_entry("people"), ktr.run_entry("unknown")),
    "itself.kjb": ktr.job("itself", {"name": "again", "type": "JOB", "filename": "itself.kjb"}),
    "secret.kjb": ktr.job("secret", secret, connection={"name": "db", "type": "POSTGRESQL", "password": "${SECRET}"}),
}
folder = pathlib.Path(sys.argv[1])
folder.mkdir(parents=True)
for name, text in files.items():
    (folder / name).write_text(text)
