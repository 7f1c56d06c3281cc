"""web-server.py [--tls PEM] COMMAND...: runs the command beside a server on loopback.

An argument's @URL@ and @PORT@ are replaced. The requests that came are printed at the end.
"""

import gzip
import http.server
import ssl
import subprocess
import sys
import threading

log, connections = [], []
CANNED = {
    "/customers?id=1": (200, [], b'{"name": "Ada", "city": "London"}'),
    "/customers?id=2": (200, [], '{"name": "Kurt G\u00f6del", "city": "Brno"}'.encode()),
    "/customers?id=3": (404, [], b"{}"),
    "/latin.xml": (200, [], b'<?xml version="1.0" encoding="ISO-8859-1"?><r><a>caf\xe9</a><a>tea</a></r>'),
    "/zipped.xml": (200, [("Content-Encoding", "gzip")], gzip.compress("<r><a>\u00f6</a></r>".encode("utf-16"))),
    "/moved.xml": (301, [("Location", "/latin.xml")], b""),
    "/empty": (204, [], b""),
    "/private": (401, [], b""),
    "/moved": (302, [("Location", "/target")], b""),
    "/see-other": (303, [("Location", "/target")], b""),
    "/to-file": (302, [("Location", "file:///missing")], b""),
    "/latin": (200, [("Content-Type", "text/plain; charset=ISO-8859-1"), ("X", "1"), ("X", "2")], b"caf\xe9"),
    "/zipped": (200, [("Content-Encoding", "gzip")], gzip.compress(b"unzipped")),
}


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        super().setup()
        connections.append(self)

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        names = ("Content-Type", "Authorization", "X-Tag")
        shown = [f"{name}={self.headers[name]}" for name in names if name in self.headers]
        log.append(" ".join([f"#{connections.index(self)}", self.command, self.path, *shown, repr(body)]))
        path = self.path if self.path in CANNED else self.path.split("?")[0]
        if path == "/silent":
            self.rfile.read()
        if path in ("/silent", "/hang-up"):
            self.close_connection = True
            return
        status, headers, content = CANNED.get(path, (200, [], b"ok"))
        self.send_response_only(status)
        for header in [*headers, ("Content-Length", len(content))]:
            self.send_header(*header)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
command, scheme = sys.argv[1:], "http"
if command[0] == "--tls":
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(command[1])
    server.socket = context.wrap_socket(server.socket, server_side=True)
    command, scheme = command[2:], "https"
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"{scheme}://127.0.0.1:{server.server_port}"
code = subprocess.call([word.replace("@URL@", url).replace("@PORT@", str(server.server_port)) for word in command])
print(*log, sep="\n")
sys.exit(code)
