"""The FTP and SFTP entries, against servers on loopback."""

import asyncio
import logging
import multiprocessing
import os
import subprocess
import threading
from pathlib import Path

import asyncssh
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.servers import FTPServer

from jobs import check_tree, fails, holds, result_files_are, rows, run, succeeds, write

LOGIN = {"servername": "127.0.0.1", "username": "user", "password": "hidden-word"}
ODD = "a \"b\" é%20;type=a.csv"
CLIENT_KEY = asyncssh.generate_private_key("ecdsa-sha2-nistp256")
logins = []


def start_ftp():
    logging.basicConfig(level=logging.ERROR)
    FTPHandler.authorizer = DummyAuthorizer()
    FTPHandler.authorizer.add_user("user", "hidden-word", os.path.abspath("ftp"), perm="elradfmw")
    FTPHandler.authorizer.add_user("user@behind.invalid", "hidden-word", os.path.abspath("ftp/relayed"))
    FTPHandler.auth_failed_timeout = 0
    server = FTPServer(("127.0.0.1", 0), FTPHandler)
    # It changes the working folder, so it cannot share this process.
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    return server.address[1]


class SshServer(asyncssh.SSHServer):
    def password_auth_supported(self):
        return True

    def validate_password(self, user, password):
        logins.append(user)
        return password == "hidden-word"


def start_sftp():
    loop, root = asyncio.new_event_loop(), os.path.abspath("sftp")
    server = loop.run_until_complete(asyncssh.listen(
        "127.0.0.1", 0, server_factory=SshServer, server_host_keys=[asyncssh.generate_private_key("ssh-ed25519")],
        authorized_client_keys=asyncssh.import_authorized_keys(CLIENT_KEY.export_public_key().decode()),
        sftp_factory=lambda channel: asyncssh.SFTPServer(channel, chroot=root)))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return server.sockets[0].getsockname()[1]


write({f"ftp/in/{ODD}": "odd", "ftp/in/b.csv": "new", "ftp/in/dir.csv/x": "x", "ftp/in/c.txt": "c\r\n",
       "ftp/relayed/r": "r", "ftp/out/b.csv": "old", "got/b.csv": "old", "send/b.csv": "new", f"send/{ODD}": "odd"})
os.mkdir("ftp/empty")
port = start_ftp()
FTP = {**LOGIN, "port": port, "serverport": port, "binary": True, "control_encoding": "UTF-8"}
log = run(
    succeeds("FTP", ftpdirectory="/in", targetdirectory="got", wildcard=r".*\.csv", only_new=True, movefiles=True,
             movetodirectory="done/today", createmovefolder=True, **FTP),
    holds("files_retrieved == 1"),
    fails("FTP", ftpdirectory="in", targetdirectory="got", wildcard="b.*", only_new=True,
          ifFileExists="ifFileExistsFail", remove=True, **FTP),
    succeeds("FTP", ftpdirectory="in", targetdirectory="got", wildcard="c.*", remove=True, active=True, **FTP),
    succeeds("FTP", ftpdirectory="empty", targetdirectory="got", **FTP),
    fails("FTP", ftpdirectory="none", targetdirectory="got", **FTP),
    fails("FTP", targetdirectory="got", **{**FTP, "password": "hidden-wrong"}),
    succeeds("FTP", targetdirectory="got", proxy_host="127.0.0.1", proxy_port=port,
             **{**FTP, "servername": "behind.invalid"}),
    fails("FTP_PUT", remoteDirectory="none", localDirectory="send", remove=True, **FTP),
    succeeds("FTP_PUT", remoteDirectory="out", localDirectory="send", only_new=True, remove=True, **FTP))
check_tree("got", {ODD: "odd", "b.csv": "old", "c.txt": "c\n", "r": "r"})
assert Path("got/c.txt").read_bytes() == b"c\r\n"
check_tree("ftp/in", {f"done/today/{ODD}": "odd", "b.csv": "new", "dir.csv/x": "x"})
check_tree("ftp/out", {ODD: "odd", "b.csv": "old"})
check_tree("send", {"b.csv": "new"})
assert "refuses the login" in log and "hidden" not in log, log

write({f"sftp/in/{ODD}": "odd", "sftp/in/b.csv": "b" * 300_000, "sftp/in/sub b.csv/x": "x", "sftp/in/c.txt": "c",
       "key": CLIENT_KEY.export_private_key("pkcs1-pem", "hidden-phrase")})
SFTP = {**LOGIN, "serverport": start_sftp()}
HOME = [f"-Duser.home={os.getcwd()}"]
run(succeeds("SFTP", sftpdirectory="/in", targetdirectory="fetched", createtargetfolder=True, wildcard=r".*\.csv",
             remove=True, **SFTP),
    result_files_are(ODD, "b.csv"),
    fails("SFTPPUT", sftpdirectory="new/deep", copypreviousfiles=True, aftersftpput="delete", **SFTP),
    succeeds("SFTPPUT", sftpdirectory="new/deep", createRemoteFolder=True, copypreviousfiles=True,
             aftersftpput="move", destinationfolder="sent", createdestinationfolder=True, **SFTP),
    fails("SFTPPUT", localdirectory="fetched", **SFTP),
    succeeds("SFTPPUT", localdirectory="fetched", successWhenNoFile=True, **SFTP),
    rows("name", ["c.txt"]),
    succeeds("SFTP", sftpdirectory="in", targetdirectory="fetched", copyprevious=True, usekeyfilename=True,
             keyfilename="key", keyfilepass="hidden-phrase", compression="zlib", **{**SFTP, "password": ""}),
    options=HOME)
check_tree("sftp", {"in/sub b.csv/x": "x", "in/c.txt": "c", f"new/deep/{ODD}": "odd", "new/deep/b.csv": "b" * 300_000})
check_tree("sent", {ODD: "odd", "b.csv": "b" * 300_000})
check_tree("fetched", {"c.txt": "c"})
assert "hidden" not in subprocess.check_output(["ktrc", "ir", "main.kjb"], text=True)

other = asyncssh.generate_private_key("ssh-ed25519").export_public_key().decode()
write({".ssh/known_hosts": f"[127.0.0.1]:{SFTP['serverport']} {other}"})
logins.clear()
assert "is not the one in" in run(fails("SFTP", targetdirectory="fetched", **SFTP), options=HOME)
assert logins == []
