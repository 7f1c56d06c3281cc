"""What must hold for every database. Usage: databases.py postgresql|mariadb|sqlite, in an empty folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

import servers

SOURCE = (Path(__file__).parent / "copy-table.ktr").read_text()
PRODUCT = sys.argv[1]
BINARY, BYTES = ("bytea", r"'\x00ff5c'") if PRODUCT == "postgresql" else ("blob", "x'00ff5c'")
KEY = {"postgresql": "serial", "mariadb": "int auto_increment", "sqlite": "integer"}[PRODUCT]
COLUMNS = (f"(id int primary key, name varchar(20), price decimal(9,2), big decimal(30,2), ratio float8,"
           f" seen timestamp(3) null, born date, flag boolean, bytes {BINARY})")
DIGITS = " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(10))
MANY = ("SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d AS id FROM "
        + ", ".join(f"({DIGITS}) {name}" for name in "abcef"))
login: dict[str, str] = {}


def ktrc(*arguments: str, edits: tuple[tuple[str, str], ...] = (), **variables: str) -> tuple[int, str]:
    text = SOURCE
    for old, new in edits:
        text = text.replace(old, new)
    Path("main.ktr").write_text(text)
    values = login | {"SETUP": "SELECT 1"} | variables
    command = ["ktrc", arguments[0], "main.ktr", *arguments[1:], *(f"-D{k}={v}" for k, v in values.items())]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    return done.returncode, done.stderr


def succeeds(outcome: tuple[int, str]) -> None:
    assert outcome[0] == 0, outcome


def tapped() -> list[list[object]]:
    return [json.loads(line) for line in Path("tap.jsonl").read_text().split("\n")[1:-1]]


def select(query: str, **variables: str) -> list[list[object]]:
    edits = (("<type>TableOutput", "<type>Dummy"),)
    succeeds(ktrc("run", "--tap", "read", "tap.jsonl", edits=edits, QUERY=query, **variables))
    return tapped()


def fresh(columns: str) -> str:
    return f"DROP TABLE IF EXISTS target; CREATE TABLE target {columns}"


def check_values() -> None:
    """A table that the file itself creates is read, and every type survives a copy."""
    backslash = "\\\\" if PRODUCT == "mariadb" else "\\"
    succeeds(ktrc("run", QUERY="SELECT * FROM source -- all", SETUP=f"""CREATE TABLE source {COLUMNS}; {fresh(COLUMNS)};
        INSERT INTO source VALUES (1, 'é'';\t{backslash}N?\n', 1.25, 12345.25, 0.1, '2020-02-29 13:14:15.123',
        '1999-12-31', true, {BYTES}); INSERT INTO source (id) VALUES (2)"""))
    rows = select("SELECT * FROM target ORDER BY id")
    assert rows == [[1, "é';\t\\N?\n", 1.25, "12345.25", 0.1, "2020-02-29T13:14:15.123000000Z",
                     "1999-12-31T00:00:00.000Z", True, "AP9c"], [2] + [None] * 8], rows
    assert select("SELECT id FROM target ORDER BY id DESC", LIMIT="1") == [[2]]


def check_commits() -> None:
    succeeds(ktrc("run", "--tap", "write", "tap.jsonl", QUERY=MANY + " ORDER BY 1", SETUP=fresh("(id int primary key)"),
                  edits=(("</order>", "<hop><from>write</from><to>end</to><enabled>Y</enabled></hop></order>"
                          "<step><name>end</name><type>Dummy</type></step>"),)))
    assert tapped() == [[number] for number in range(100_000)]
    failing = {"QUERY": MANY + " ORDER BY 1", "SETUP": fresh("(id int CHECK (id <> 2500))")}
    for edits, fails, kept in [((), True, 2000),
                               ((("connections>N", "connections>Y"),), True, 2000),
                               ((("errors>N", "errors>Y"),), False, 2999)]:
        code, said = ktrc("run", edits=edits, LIMIT="3000", **failing)
        assert bool(code) == fails and ("cannot insert into table target" in said) == fails, said
        assert select("SELECT count(*) FROM target") == [[kept]], edits
        # The transactional run must also undo its emptying of the table.
        failing["SETUP"] = "SELECT 1"


def check_keys() -> None:
    succeeds(ktrc("run", "--tap", "write", "tap.jsonl", edits=(("keys>N", "keys>Y"),),
                  QUERY="SELECT id + 10 AS id FROM source ORDER BY 1", SETUP=fresh(f"(id int, k {KEY} primary key)")))
    assert tapped() == [[11, 1], [12, 2]]


def check_snapshot() -> None:
    query = {"QUERY": "SELECT id FROM source"}
    succeeds(ktrc("schema", **query))
    succeeds(ktrc("build", "-o", "program", URL=f"jdbc:{PRODUCT}:", USER="", PASSWORD=""))
    code, said = ktrc("run", QUERY="SELECT name FROM source")
    assert code and "column 1 is 'name' String" in said, said
    assert select("SELECT id FROM source WHERE id = 1") == [[1]]
    os.remove("main.ktr.schema")
    assert select("SELECT count(*) FROM target") == [[2]]


def check_row_steps() -> None:
    def rows(step: str, *texts: str) -> list[list[object]]:
        query = " UNION ALL ".join(f"SELECT '{text}' AS t" for text in texts)
        succeeds(ktrc("run", "--tap", "write", "tap.jsonl", QUERY=query, edits=(("TableOutput</type>", step),)))
        return [row[1:] for row in tapped()]

    assert rows("TableExists</type><tablenamefield>t</tablenamefield><resultfieldname>r</resultfieldname>",
                "absent", "target;--", "target") == [[False], [False], [True]]
    assert rows("ExecSQLRow</type><sql_field>t</sql_field><update_field>u</update_field><delete_field>d</delete_field>",
                "UPDATE target SET id = 0", "DELETE FROM target WHERE k = 1") == [[2, 0], [0, 1]]
    assert select("SELECT id FROM target") == [[0]]


def check_shared_jndi_source() -> None:
    Path("jdbc.properties").write_text("".join(f"s/{key.lower()}={value}\n" for key, value in login.items()))
    Path("shared.xml").write_text("<sharedobjects><connection><name>shop</name><access>JNDI</access>"
                                  "<database>s</database></connection></sharedobjects>")
    assert select("SELECT max(id) FROM source", URL="none", PASSWORD="", KETTLE_JNDI_ROOT=".",
                  KETTLE_SHARED_OBJECTS="shared.xml") == [[2]]


def check_passwords() -> None:
    password = login["PASSWORD"]
    hidden = f"{int.from_bytes(password.encode(), 'big') ^ 933910847463829827159347601486730416058:x}"
    as_default = ("</info>", f"<parameters><parameter><name>P</name><default_value>{password}</default_value>"
                  "</parameter></parameters></info>")
    query = {"QUERY": "SELECT id FROM source"}
    for edits in [(("${PASSWORD}", "${P}"), as_default), (("${PASSWORD}", "Encrypted " + hidden),),
                  (("${PASSWORD}", password),)]:
        succeeds(ktrc("run", edits=edits, **query))
        succeeds(ktrc("build", "-o", "program", edits=edits, **query))
        assert not any(secret.encode() in Path("program").read_bytes() for secret in (password, hidden))
    said = subprocess.run(["./program", f"-DURL={login['URL']}", "-DUSER=x"], capture_output=True, text=True).stderr
    assert "set KTRC_PASSWORD_SHOP" in said, said
    code, said = ktrc("run", PASSWORD="mistaken", **query)
    assert code and "cannot connect to 'shop'" in said and "mistaken" not in said, said


def check_all(url: str, user: str, password: str) -> None:
    login.update(URL=url, USER=user, PASSWORD=password)
    for check in (check_values, check_commits, check_keys, check_snapshot, check_row_steps, check_shared_jndi_source):
        check()
    if password:
        check_passwords()


if PRODUCT == "sqlite":
    check_all("jdbc:sqlite:shop.db", "", "")
else:
    with (servers.MariaDb if PRODUCT == "mariadb" else servers.Postgres)() as server:
        check_all(f"jdbc:{PRODUCT}://127.0.0.1:{server.port}/{servers.DATABASE}", servers.USER, servers.PASSWORD)
