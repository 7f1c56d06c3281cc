"""Writes a transformation that measures its own steps."""
from pathlib import Path

import ktr

K = [("k", "Integer", "0")]
for file in ("a.txt", "b.txt"):
    Path(file).write_text("k\n1\n2\n3\nthe end\n")
steps = (ktr.text_input("", K, r".*\.txt") | {"footer": "Y", "nr_footerlines": 1},
         ktr.keep("k", ">", "Integer", 1) | {"copies": 2},
         ktr.text_output("out", K) | {"footer": "Y", "endedLine": "."})
for name, required in [("main", "N"), ("required", "Y")]:
    measured = [{"name": "Write"}, {"name": "Keep", "copyNr": 1}, {"name": "Read"},
                {"name": "Absent", "stepRequired": required}]
    metrics = {"name": "Metrics", "type": "StepsMetrics", "steps": {"step": measured}, "stepnamefield": "name",
               "stepidfield": "type", "steplinesinputfield": "i", "steplinesoutputfield": "o",
               "steplinesreadfield": "r"}
    Path(f"{name}.ktr").write_text(ktr.transformation(name, metrics, {"name": "End", "type": "Dummy"}, *steps,
                                                      hops=[("Metrics", "End"), ("Read", "Keep"), ("Keep", "Write")]))
