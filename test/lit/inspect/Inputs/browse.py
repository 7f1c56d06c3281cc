"""Opens a page in headless Chromium with a script added, and prints the lines that the script passes to `say`."""
import html
import os
import pathlib
import re
import subprocess
import sys
import tempfile

PRELUDE = """
const said = document.body.appendChild(Object.assign(document.createElement("output"), {hidden: true}));
const say = (...words) => said.append(words.join(" ") + "\\n");
addEventListener("error", event => say("error:", event.message));
// It goes to whatever is on top at that place, as a user's click does.
function click(element) {
  const box = element.getBoundingClientRect();
  document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)
    .dispatchEvent(new MouseEvent("click", {bubbles: true}));
}
const nodeOf = path => byId([...steps.values()].find(step => step.path === path).id);
const choose = path => click(nodeOf(path).querySelector(".shape"));
const chooseRow = name => click(all("tr").find(row => row.firstChild.textContent === name));
const box = path => nodeOf(path).getBoundingClientRect();
const read = selector => all(selector).forEach(element => say(element.innerText));
"""

page, script = (pathlib.Path(path).read_text() for path in sys.argv[1:])
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    copy = pathlib.Path(folder, "page.html")
    copy.write_text(f"{page}<script>{PRELUDE}</script><script>{script}</script>")
    dom = subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", f"--user-data-dir={folder}",
         *(["--no-sandbox"] if os.geteuid() == 0 else []), "--window-size=1400,900", "--dump-dom", copy.as_uri()],
        check=True, capture_output=True, text=True, timeout=120).stdout
print(html.unescape(re.findall("<output[^>]*>(.*?)</output>", dom, re.DOTALL)[0]))
