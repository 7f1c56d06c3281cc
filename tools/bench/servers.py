"""Throw-away database servers on loopback, for the benchmark and the tests."""
import glob
import os
import pathlib
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from typing import Any, Optional

Path = pathlib.Path
DATABASE, USER, PASSWORD = "shop", "tester", "open-sesame"


class Server:
    """A context manager. With `tls`, it offers the certificate `self.certificate`, which is for 127.0.0.1."""
    # PDI's name for the type of database.
    type = ""

    def __init__(self, tls: bool = False) -> None:
        self.tls = tls
        self.owner: Optional[str] = None
        self.process: Optional[subprocess.Popen[bytes]] = None
        # The server may run as a user who cannot enter TMPDIR.
        self.folder = Path(tempfile.mkdtemp(dir="/dev/shm"))
        self.certificate, self.key = self.folder / "server.crt", self.folder / "server.key"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self) -> "Server":
        try:
            if self.owner:
                shutil.chown(self.folder, self.owner)
            if self.tls:
                self.make_certificate(self.certificate)
            self.install()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: Any) -> None:
        self.crash()
        shutil.rmtree(self.folder)

    def call(self, *command: Any) -> None:
        subprocess.run(command, check=True, capture_output=True, user=self.owner, cwd=self.folder)

    def make_certificate(self, path: Path) -> None:
        self.call("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
                  "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1", "-out", path, "-keyout",
                  path.with_suffix(".key"))

    def start(self) -> None:
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(self.command(), user=self.owner, cwd=self.folder, stdout=log, stderr=log)
        while subprocess.run(self.client("SELECT 1"), capture_output=True, env=self.environment()).returncode:
            if self.process.poll() is not None:
                raise RuntimeError((self.folder / "log").read_text())
            time.sleep(0.1)

    def crash(self) -> None:
        """Stops it with no clean shutdown."""
        if self.process:
            self.process.send_signal(signal.SIGQUIT if isinstance(self, Postgres) else signal.SIGKILL)
            self.process.wait()

    def sql(self, statements: str) -> list[list[str]]:
        printed = subprocess.check_output(self.client(statements), env=self.environment(), text=True)
        return [line.split("\t") for line in printed.splitlines()]

    def environment(self) -> dict[str, str]:
        return os.environ | {"PGPASSWORD": PASSWORD, "PGOPTIONS": "-c client_min_messages=error", "MYSQL_PWD": PASSWORD,
                             "DB_PASSWORD": PASSWORD}

    def connection(self, name: str = "db", **options: Any) -> dict[str, Any]:
        """The element of a .ktr file. Its password is the variable DB_PASSWORD."""
        attributes = [{"code": f"EXTRA_OPTION_{self.type}.{key}", "attribute": value} for key, value in options.items()]
        return {"name": name, "type": self.type, "server": "127.0.0.1", "port": self.port, "database": DATABASE,
                "username": USER, "password": "${DB_PASSWORD}", "attributes": {"attribute": attributes}}

    def install(self) -> None:
        raise NotImplementedError

    def command(self) -> list[Any]:
        raise NotImplementedError

    def client(self, statements: str) -> list[Any]:
        raise NotImplementedError


class Postgres(Server):
    type = "POSTGRESQL"

    def __init__(self, tls: bool = False) -> None:
        super().__init__(tls)
        self.owner = "postgres" if os.getuid() == 0 else None
        self.programs = Path(max(glob.glob("/usr/lib/postgresql/*/bin/postgres"))).parent

    def install(self) -> None:
        (self.folder / "password").write_text(PASSWORD)
        self.call(self.programs / "initdb", "--no-sync", "--auth=md5", "--username", USER, "--pwfile=password",
                  "--encoding=UTF8", "--locale=C", "data")
        subprocess.run([self.programs / "postgres", "--single", "-F", "-D", "data", "postgres"], check=True,
                       input=f"CREATE DATABASE {DATABASE}", text=True, capture_output=True, user=self.owner,
                       cwd=self.folder)

    def command(self) -> list[Any]:
        tls = ["--ssl=on", f"--ssl_cert_file={self.certificate}", f"--ssl_key_file={self.key}"] if self.tls else []
        return [self.programs / "postgres", "-F", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "",
                "--max_wal_size=256MB", *tls]

    def client(self, statements: str) -> list[Any]:
        return [self.programs / "psql", "-XqAt", "-F\t", "-vON_ERROR_STOP=1", "-h127.0.0.1", f"-p{self.port}",
                f"-U{USER}", DATABASE, "-c", statements]


class MariaDb(Server):
    type = "MARIADB"

    def options(self) -> list[str]:
        # A server that starts deletes the temporary tables of any other in the same folder.
        return ["--no-defaults", f"--datadir={self.folder}/data", f"--tmpdir={self.folder}",
                *(["--user=root"] if os.getuid() == 0 else [])]

    def install(self) -> None:
        self.call("mariadb-install-db", *self.options(), "--skip-test-db")
        (self.folder / "init.sql").write_text(f"CREATE DATABASE IF NOT EXISTS {DATABASE} CHARACTER SET utf8mb4;\n"
                                              f"GRANT ALL ON {DATABASE}.* TO {USER}@'127.0.0.1' "
                                              f"IDENTIFIED BY '{PASSWORD}';\n")

    def command(self) -> list[Any]:
        tls = [f"--ssl-cert={self.certificate}", f"--ssl-key={self.key}"] if self.tls else []
        return ["/usr/sbin/mariadbd", *self.options(), "--bind-address=127.0.0.1", f"--port={self.port}", "--socket=s",
                "--skip-name-resolve", f"--init-file={self.folder}/init.sql", *tls]

    def client(self, statements: str) -> list[Any]:
        return ["mariadb", "--no-defaults", "--batch", "--skip-column-names", "--quick", "--local-infile",
                "--default-character-set=utf8mb4", "-h127.0.0.1", f"-P{self.port}", f"-u{USER}", DATABASE, "-e",
                statements]
