"""The Mail entry and the Mail step, against servers on loopback."""

import asyncio
import email.policy
import io
import logging
import os
import ssl
import subprocess
import threading
import zipfile
from pathlib import Path

from aiosmtpd.smtp import SMTP, AuthResult

from jobs import fails, fields, grid, holds, run, succeeds, tapped, transformation, write

logging.disable()
received, logins = [], []


class Handler:
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 no such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if mail["Subject"] == "spam":
            return "554 looks like spam"
        assert envelope.content.isascii() and not any(part.defects for part in mail.walk())
        mail.sender, mail.recipients, mail.logged_in = envelope.mail_from, envelope.rcpt_tos, session.authenticated
        received.append(mail)
        return "250 OK"


def authenticate(server, session, envelope, mechanism, login):
    logins.append(login.login)
    return AuthResult(success=(login.login, login.password) == (b"user", b"hidden-word"), handled=False)


def start(tls=None, **options):
    server = loop.run_until_complete(loop.create_server(
        lambda: SMTP(Handler(), hostname="test", authenticator=authenticate, loop=loop, **options),
        "127.0.0.1", 0, ssl=tls))
    return server.sockets[0].getsockname()[1]


def attachments(mail):
    return {part.get_filename(): part.get_payload(decode=True) for part in mail.iter_attachments()}


def members(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def body(mail):
    return mail.get_body().get_content().replace("\r\n", "\n")


loop, context = asyncio.new_event_loop(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("ca.pem", "key.pem")
PLAIN, TLS = start(auth_require_tls=False), start(context, auth_require_tls=False)
STARTTLS = start(tls_context=context, require_starttls=True)
threading.Thread(target=loop.run_forever, daemon=True).start()

ODD, BYTES = 'é "b"\nBcc: x.csv', bytes(range(256)) * 300
write({"in/a.csv": BYTES, f"in/{ODD}": "odd", "in/sub/a.csv": "deep", "logo.png": "png",
       "large": bytes(1 << 20) + b"1"})
os.mkdir("tmp")
BASE = {"server": "127.0.0.1", "port": PLAIN, "replyto": "etl@example.org", "destination": "ann@example.org",
        "only_comment": True}
LOGIN = {**BASE, "use_auth": True, "auth_user": "user", "auth_password": "hidden-word", "use_secure_auth": True}
FILES = {**BASE, "include_files": True, "filetypes": {"filetype": "GENERAL"}}
IMAGES = {"embeddedimages": {"embeddedimage": [{"image_name": "logo.png", "content_id": name} for name in ("a", "b")]}}
SUBJECT = "Größe 😀 " * 12 + "=?x?\r\nBcc: eve@example.org"
log = run(
    fails("SHELL", insertScript=True, script="exit 7"),
    succeeds("MAIL", **{**BASE, "only_comment": False, "destination": "ann@example.org  Bo Lee <bo@example.org>"},
             destinationCc="cy@example.org;di@example.org", destinationBCc="hidden@example.org",
             replyToAddresses="help@example.org", replytoname='Jobs, "nightly"', subject=SUBJECT, include_date=True,
             comment="é ${WORD}\n.\n" + "long " * 300, contact_person="Ann", use_Priority=True, priority="high",
             importance="low", sensitivity="private"),
    holds("errors == 0"),
    succeeds("ADD_RESULT_FILENAMES", include_subfolders=True, fields=fields({"name": "in", "filemask": "(?s).*"})),
    succeeds("MAIL", **{**FILES, "filetypes": {"filetype": "LOG"}}),
    succeeds("MAIL", **FILES, zip_files=True, zip_name="../${WORD}.zip"),
    succeeds("DELETE_FILE", filename="in/sub/a.csv"),
    succeeds("MAIL", **{**FILES, "only_comment": False}, use_HTML=True, encoding="ISO-8859-1",
             comment='<img src="cid:a">é', contact_person="<b>", **IMAGES),
    succeeds("MAIL", **{**LOGIN, "port": STARTTLS}, secureconnectiontype="TLS", use_HTML=True, encoding="ISO-8859-1",
             comment="€"),
    succeeds("MAIL", **{**LOGIN, "port": TLS}, secureconnectiontype="SSL"),
    fails("MAIL", **{**LOGIN, "port": TLS, "auth_password": "wrong"}, secureconnectiontype="SSL"),
    fails("MAIL", **{**LOGIN, "auth_user": "exposed"}, secureconnectiontype="TLS"),
    fails("MAIL", **BASE, destinationCc="nobody@example.org"),
    fails("MAIL", **BASE, subject="spam"),
    fails("MAIL", **{**BASE, "destination": "ann@example.org>\r\nDATA"}),
    fails("MAIL", **{**BASE, "server": "user@127.0.0.1"}),
    options=["-DWORD=word", "-DKTRC_CA_FILE=ca.pem", "-Djava.io.tmpdir=tmp"])
report, bare, zipped, html, upgraded, wrapped = received
assert report.sender == "etl@example.org" and report["From"].addresses[0].display_name == 'Jobs, "nightly"'
assert report.recipients == [f"{name}@example.org" for name in ("ann", "bo", "cy", "di", "hidden")]
assert report["To"] == "ann@example.org, Bo Lee <bo@example.org>" and report["Reply-To"] == "help@example.org"
assert report["Subject"] == SUBJECT.replace("\r\n", "  ") and "Bcc" not in report and report["Date"].datetime
assert [report[name] for name in ("X-Priority", "Importance", "Sensitivity")] == ["1", "low", "private"]
assert body(report).startswith("é word\n.\n" + "long " * 300), body(report)
for line in ("JobName    : main", "Exit status    : 7", "Result         : false", "Message date: ", "contact : Ann",
             " entry0: failed"):
    assert line in body(report), body(report)
assert attachments(bare) == {} and list(attachments(zipped)) == ["word.zip"] and os.listdir("tmp") == []
assert members(attachments(zipped)["word.zip"]) == {
    "a.csv": BYTES, ODD: b"odd", os.path.abspath("in/sub/a.csv")[1:]: b"deep"}
assert attachments(html) == {"a.csv": BYTES, ODD.replace("\n", " "): b"odd"} and "which is missing" in log
text, image = html.get_body(["related"]).iter_parts()
assert text.get_content().startswith('<img src="cid:a">é<br>') and "&lt;b&gt;" in text.get_content()
assert text.get_content_charset() == "iso-8859-1" and body(upgraded.get_payload(0)) == "€\n\n"
assert (image["Content-ID"], image.get_content_type(), image.get_content()) == ("<a>", "image/png", b"png")
assert upgraded.logged_in and wrapped.logged_in and b"exposed" not in logins
for cause in ("535", "STARTTLS", "550 no such user", "554 looks like spam", "is not an e-mail address",
              "not the name of a mail server"):
    assert cause in log, log
assert "hidden-word" not in log


def call(*command, **environment):
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    return done.returncode, done.stderr


# A built executable holds no password, and sends none to a server that it does not trust.
assert call("ktrc", "build", "main.kjb") == (0, "") and b"hidden-word" not in Path("main").read_bytes()
logins.clear()
_, said = call("./main", "-DWORD=word", KTRC_PASSWORD_ENTRY8="hidden-word", KTRC_PASSWORD_ENTRY10="hidden-word")
assert "set KTRC_PASSWORD_ENTRY9" in said and said.count("set KTRC_CA_FILE") == 2 and not logins, said

write({"in/sub/b.csv": "deep"})
STEP = {"name": "mail", "type": "Mail", "server": "host", "port": "port", "replyto": "from", "destination": "to",
        "subject": "subject", "comment": "subject"}
DONE = {"name": "done", "type": "Dummy"}


def constants(**more):
    return {"name": "constants", "type": "Constant", "fields": fields(
        {"name": "port", "type": "Integer", "nullif": PLAIN}, *(
            {"name": name, "type": "String", "nullif": value}
            for name, value in {"host": "127.0.0.1", "from": "etl@example.org", **more}.items()))}


received.clear()
transformation(
    "files", grid("to subject path mask", ["ann@example.org", "one", "in", "[ab].csv"],
                  ["nobody@example.org", "two", "", ""], ["", "three", "", ""],
                  ["bo@example.org", "four", "large", ""]),
    constants(), {**STEP, "isFilenameDynamic": True, "dynamicFieldname": "path", "dynamicWildcard": "mask",
                  "include_subfolders": True, "zip_files": True, "zip_name": "all.zip", "zip_limit_size": 1},
    DONE, rejecting="mail")
assert call("ktrc", "run", "files.ktr", "--tap", "done", "done.jsonl", "--tap", "rejected", "rejected.jsonl") == (0, "")
assert [row["subject"] for row in tapped("done.jsonl")] == [mail["Subject"] for mail in received] == ["one", "four"]
assert attachments(received[0]) == {"a.csv": BYTES, "b.csv": b"deep"} and body(received[0]) == "one\n\n"
assert list(members(attachments(received[1])["all.zip"])) == ["large"]
refused, empty = tapped("rejected.jsonl")
assert "550" in refused["why"] and "no recipient" in empty["why"] and empty["code"] == "MAIL001"

# Wherever the transformation spells out the password's field, the executable does not.
VALUES = {"to": "ann@example.org", "subject": "a,b", "name": "rows.csv", "user": "user"}
SECRET = {"name": "secret", "type": "String", "nullif": "hidden-word", "variable": "hidden-word"}
SENDER = {**STEP, "use_auth": True, "auth_user": "user", "auth_password": "secret", "attachContentFromField": True,
          "attachContentField": "subject", "attachContentFileNameField": "name"}
for source in ([grid("secret", ["hidden-word"])], [{"name": "a", "type": "GetVariable", "fields": fields(SECRET)}],
               [{"name": "a", "type": "RowGenerator", "limit": 1, "fields": fields(SECRET)}],
               [grid("x", ["x"]), {"name": "a", "type": "Constant", "fields": fields(SECRET)}]):
    login = transformation("login", *source, constants(**VALUES), SENDER)
    code = subprocess.run(["ktrc", "ir", "login.ktr"], capture_output=True, text=True, check=True).stdout
    assert "hidden-word" not in code and "KTRC_PASSWORD_SECRET" in code, code
RENAME = {"name": "b", "type": "SelectValues", "fields": {"meta": {"name": "word", "rename": "secret", "type": "-"}}}
transformation("renamed", grid("word", ["hidden-word"]), RENAME, constants(**VALUES), SENDER)
code = subprocess.run(["ktrc", "ir", "renamed.ktr"], capture_output=True, text=True, check=True).stdout
assert "hidden-word" not in code and "KTRC_PASSWORD_WORD" in code, code
received.clear()
run(succeeds("TRANS", **login))
assert call("ktrc", "build", "login.ktr") == (0, "")
assert b"hidden-word" not in Path("login").read_bytes() and "set KTRC_PASSWORD_SECRET" in call("./login")[1]
assert call("./login", KTRC_PASSWORD_SECRET="hidden-word") == (0, "")
assert [(mail.logged_in, attachments(mail)) for mail in received] == [(True, {"rows.csv": b"a,b"})] * 2
