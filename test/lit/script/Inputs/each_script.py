"""each_script.py HOST TEST COMMAND...: runs the command with each `SCRIPT:` line of the test as the host's CODE."""

import pathlib
import re
import subprocess
import sys
from xml.sax.saxutils import escape

HOST = pathlib.Path(sys.argv[1]).read_text()
for script in re.findall(r"^SCRIPT: (.*)", pathlib.Path(sys.argv[2]).read_text(), re.MULTILINE):
    pathlib.Path("script.ktr").write_text(HOST.replace("CODE", escape(script)))
    print("next script", flush=True)
    subprocess.run(sys.argv[3:], stderr=subprocess.STDOUT)
print("no more scripts")
