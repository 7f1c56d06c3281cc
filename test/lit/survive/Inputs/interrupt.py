"""Kills runs and builds, and shortens inputs, in a folder that has the transformations of readers.py."""
import os
import pathlib
import random
import signal
import subprocess
import time

dice = random.Random(1)
rows = b"".join(b"%d,Ann,Oslo\n" % n for n in range(100_000))
table = b"id,name,city\n" + rows
pathlib.Path("in").write_bytes(table)
os.mkfifo("pipe")
os.mkdir("to")
target = pathlib.Path("to/out")

# The write ends only when the run has read most of it, and the run cannot end while the pipe is open.
for number in (signal.SIGKILL, signal.SIGTERM):
    for program in ("./csv", "./append"):
        target.write_bytes(b"old")
        run = subprocess.Popen([program, "-DIN=pipe", "-DTO=to/out"])
        with open("pipe", "wb", buffering=0) as pipe:
            pipe.write(table)
            run.send_signal(number)
            assert run.wait() == -number
        assert target.read_bytes() == b"old" and os.listdir("to") == ["out"]

# At any moment of compiling, linking and running, the output is the old or the new, and the cache stays usable.
command = ["ktrc", "run", "csv.ktr", "-DIN=in", "-DTO=to/out"]
start = time.monotonic()
subprocess.run(command, check=True)
duration = time.monotonic() - start
for attempt in range(6):
    environment = os.environ | {"XDG_CACHE_HOME": os.path.abspath(f"cache{attempt // 3}")}
    target.write_bytes(b"old")
    run = subprocess.Popen(command, env=environment)
    time.sleep(duration * dice.uniform(0.5, 1))
    run.send_signal(number := dice.choice([signal.SIGKILL, signal.SIGTERM]))
    assert (run.wait(), target.read_bytes()) in [(-number, b"old"), (-number, rows), (0, rows)]
    if attempt % 3 == 2:
        subprocess.run(command, env=environment, check=True)
        assert target.read_bytes() == rows

# A run that writes to a full pipe waits in the middle of its input.
for program, data in [("./csv", table), ("./packed", b"1  AnnOsl" * 200_000)]:
    pathlib.Path("in").write_bytes(data)
    run = subprocess.Popen([program, "-DIN=in", "-DTO=pipe", "--threads", "1"], stderr=subprocess.PIPE)
    with open("pipe", "rb") as pipe:
        pipe.read(1)
        os.truncate("in", 900_000)
        pipe.read()
    assert b"became shorter" in run.stderr.read() and run.wait() == 1
