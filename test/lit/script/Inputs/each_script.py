"""each_script.py TEST COMMAND...: runs the command on a transformation with each `SCRIPT:` line of the test in turn."""

import pathlib
import re
import subprocess
import sys
from xml.sax.saxutils import escape

HOST = pathlib.Path(__file__).with_name("host.ktr").read_text()
for script in re.findall(r"^SCRIPT: (.*)", pathlib.Path(sys.argv[1]).read_text(), re.MULTILINE):
    pathlib.Path("script.ktr").write_text(HOST.replace("CODE", escape(script)))
    print("next script", flush=True)
    subprocess.run(sys.argv[2:], stderr=subprocess.STDOUT)
print("no more scripts")
