"""The entries that use HTTP, against a server on loopback."""

import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from jobs import check_tree, fails, result_files_are, rows, run, succeeds, write


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body, missing=0):
        self.send_response(status)
        self.send_header("Location", "/page")
        self.send_header("Content-Length", str(len(body) + missing))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        if self.path == "/login":
            self.answer(200, f"{self.headers['Authorization']} {self.headers['X-Api-Key']}".encode())
        else:
            status = {"/moved": 302, "/none": 404}.get(self.path.split("?")[0], 200)
            self.answer(status, self.path.encode(), self.path == "/cut")

    def do_POST(self):
        self.answer(200, self.rfile.read(int(self.headers["Content-Length"])))

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
URL = f"http://127.0.0.1:{server.server_port}"
PROXY = {"proxy_host": "127.0.0.1", "proxy_port": server.server_port}

write({"out/kept": "old", "out/added": "old", "upload": "é€"})
log = run(
    succeeds("HTTP", url=f"{URL}/moved", targetfilename="out/page"),
    result_files_are("page"),
    fails("HTTP", url=f"{URL}/none?token=hidden", targetfilename="out/kept"),
    fails("HTTP", url=f"{URL}/cut", targetfilename="out/kept"),
    succeeds("HTTP", url=f"{URL}/page", targetfilename="out/added", file_appended=True),
    succeeds("HTTP", url=f"{URL}/page", targetfilename="out/dated", date_time_added=True, targetfilename_extension="x"),
    succeeds("HTTP", url=URL, targetfilename="out/posted", uploadfilename="upload"),
    succeeds("HTTP", url=f"{URL}/login", targetfilename="out/login", username="u", password="hidden",
             headers={"header": {"header_name": "X-Api-Key", "header_value": "hidden-key"}}),
    succeeds("HTTP", url=f"{URL}/page", targetfilename="out/proxied", **PROXY),
    succeeds("HTTP", url=f"{URL}/page", targetfilename="out/direct", non_proxy_hosts=r"127\..*", **PROXY),
    rows("URL DESTINATION", [f"{URL}/1", "out/first"], [f"{URL}/2", "out/second"]),
    succeeds("HTTP", run_every_row=True),
    succeeds("WEBSERVICE_AVAILABLE", url=f"{URL}/page"),
    fails("WEBSERVICE_AVAILABLE", url=f"{URL}/none"))
check_tree("out", {"page": "/page", "kept": "old", "added": "old/page", "dated_#_#.x": "/page", "posted": "é€",
                   "login": "Basic dTpoaWRkZW4= hidden-key", "proxied": f"{URL}/page", "direct": "/page",
                   "first": "/1", "second": "/2"})
assert "status 404" in log and "hidden" not in log, log
assert "hidden-key" not in subprocess.check_output(["ktrc", "ir", "main.kjb"], text=True)
