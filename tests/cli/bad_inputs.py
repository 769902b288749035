"""Bad input for `trade`, `table` and `learn`: each bad value in each place that takes one."""

import shlex
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    command: str
    cause: str  # a part of the message
    content: str | bytes | int = ""  # of the files bad.*; a number is a size in bytes

    def prepare(self):
        """Write the files to the working folder, and return the arguments."""
        for name, text in GOOD.items():
            Path(name).write_text(text)
        Path("folder.png").mkdir()
        Path("loop.csv").symlink_to("loop.csv")
        for name in ("bad.csv", "bad.toml", "bad.json", "bad.py"):
            with Path(name).open("wb") as file:
                if isinstance(self.content, int):
                    file.truncate(self.content)
                else:
                    file.write(self.content.encode() if type(self.content) is str else self.content)
        return shlex.split(self.command)


V, D = "seller,buyer\n", "seller,buyer,probability\n"
M = 'sellers = ["a"]\nbuyers = ["x", "y"]\n[gain]\ny = [0, 1]\n'
GOOD = {"v.csv": V + "0,1\n", "d.csv": D + "0,1,x\n0,0,1-x\n", "m.toml": M + "x = [0, 1]\n"}
LEARNER = "class L:\n    def observe(self, told): ...\n    def post(self): return {}\n"

NOT_NUMBERS = ["NaN", "inf", "1/0", "1e999999999", "1e-999999999", "9" * 5000, "0x1", "1..2", "½"]
NUMBER_OPTIONS = [
    "trade v.csv --factor {}",
    "trade v.csv --range 0 {}",
    "table d.csv --at 0 {}",
    "table d.csv --set x={}",
    "learn m.toml --lambda {}",
    "learn m.toml --alpha {}",
]
NOT_COUNTS = ["0", "-1", "1.5", "NaN", "''", "9" * 30, "9" * 5000]
COUNT_OPTIONS = [
    "trade v.csv --rounds",
    "trade v.csv --runs",
    "trade v.csv --prices",
    "trade --adversary twin --rounds",
    "learn m.toml --rounds",
    "learn m.toml --runs",
    "learn --generate additive --buyers",
    "learn --generate contested --sellers",
]
NOT_TEXT = [b"\xff\xfe\x00", b"PK\x03\x04\x80", V.encode("utf-16"), 2**20, 2**31]
READERS = ["trade bad.csv", "table bad.csv", "learn bad.toml", "learn bad.json"]
# A refusal that came after the work would not come for a long time.
OUTPUTS = [
    "trade --adversary random --rounds 20000000 --runs 99999 --plot",
    "trade --adversary random --rounds 20000000 --runs 99999 --csv",
    "learn m.toml --rounds 1000000000 --runs 99999 --plot",
    "learn m.toml --rounds 1000000000 --runs 99999 --csv",
    "table d.csv --plot",
]


def _numbers():
    for bad in NOT_NUMBERS:
        for option in NUMBER_OPTIONS:
            yield Case(option.format(bad), option.split()[2])
        yield Case(f"trade v.csv --learner fixed={bad}", "the fixed price")
        yield Case("trade bad.csv", "line 3, buyer", f"{V}0,1\n0,{bad}\n")
        yield Case("table bad.csv", "line 2, seller", f"{D}{bad},1,1\n")
        yield Case("table bad.csv", "line 2, probability", f"{D}0,1,{bad}\n")
        yield Case("learn bad.toml", "bad.toml", f'{M}x = [0, "{bad}"]\n')
    for option in COUNT_OPTIONS:
        yield from (Case(f"{option} {bad}", option.split("--")[-1]) for bad in NOT_COUNTS)
    for command in ("trade v.csv", "learn m.toml"):
        for option in ("--seed", "--workers"):
            yield from (Case(f"{command} {option} {bad}", option) for bad in NOT_COUNTS[1:5])


def _files():
    for reader in READERS:
        command, name = reader.split()
        for content in ["", " \n\n", "[" * 10**5, '"' * 10**5 + "x", *NOT_TEXT]:
            yield Case(reader, name, content)
        for path in ("absent.csv", "folder.png", "loop.csv", "n" * 5000) * (name != "bad.json"):
            yield Case(f"{command} {path}", path[:9])
    for command, header, rest in (("trade", V, ""), ("table", D, ",1")):
        for content, cause in [
            (header, "no rows"),
            (header[:9], "no column 'buyer'"),
            (f"buyer,{header}", "two columns"),
            ("\n" * 300 + header, "no header"),
            (f"{header}0.5", "line 2, buyer"),
            (f'{header}0,"1{rest}', "quotation marks"),
            (f"{header}0,0,5{rest}", "more cells"),
            (f"{header}-0.1,1{rest}", "outside [0, 1]"),
            (f"{header}0,1.{'0' * 30}1{rest}", "outside [0, 1]"),
            (f"{header}0,{'1' * 10**6}{rest}", "too long"),
            (f"{header}0,\x1b[2J{rest}", "not a number"),
            (f"{header}0,=1/2{rest}", "not a number"),
            (f"{header}0,1{rest}\nTotal,1{rest}", "summary"),
        ]:
            yield Case(f"{command} bad.csv", cause, content)
    for bad in ["(" * 150 + "1" + ")" * 150, "9^9^9^9", "x^99", "1/x", "x*y", "exit(0)", "(1", "2"]:
        yield Case("table bad.csv", "line 2", f"{D}0,1,{bad}\n")
    yield Case("trade bad.csv", "line 100002, seller", V + "0.25,0.75\n" * 10**5 + "NaN,1\n")
    yield Case("table bad.csv", "bad.csv", D + "".join(f"{i}e-4,1,1/5000\n" for i in range(5000)))
    yield Case("learn bad.toml", "bad.toml", f"sellers = {[f's{i}' for i in range(60)]}\n{M[16:]}")
    yield Case("learn bad.toml", "bad.toml", M + "x = [0, ")
    for output in OUTPUTS:
        for path in ("absent/o.png", "folder.png", "v.csv/o.png", "n" * 300 + ".png", "''"):
            yield Case(f"{output} {path}", path.strip("'")[:9])


def _learners():
    for posted in ["2", "float('nan')", "None", "'0.5'", "1, 0", "0, 0, 0", "1j", "10**5000"]:
        yield Case("trade v.csv --learner bad:L", "L, in round 1", LEARNER.format(posted))
    for source in ["", "L = 1", "class L: ...", "def (", "raise SystemExit(0)", "\0"]:
        yield Case("trade v.csv --learner bad:L", "", source)
    for name in ["''", ":", ":L", "v.csv:L", "absent.py:L", "..:L", "fixed=", "mw=1"]:
        yield Case(f"trade v.csv --learner {name}", "")
    yield Case("trade v.csv --learner bad:L --prices 1", "two prices", LEARNER.format("0, 1"))
    yield Case("trade v.csv --learner blocks --prices 1", "two prices")
    yield Case("trade v.csv --feedback one-bit", "needs full feedback")


CASES = [
    *_numbers(),
    *_files(),
    *_learners(),
    Case("trade v.csv --range 1 1", "low to high"),
    Case("trade v.csv --range 0", "--range"),
    Case("trade v.csv --range 1e-400 1e400", "outside"),
    Case("trade v.csv --feedback none", "--feedback"),
    Case("trade v.csv --plot o.png --csv o.png", "already used"),
    Case("trade --adversary twin --rounds 5 --range 0 2", "--range"),
    Case("trade '\x1b[2J.csv'", r"\x1b[2J.csv"),
    Case("table", "Missing argument"),
    Case("table d.csv --set x=0 --set x=1", "--set"),
    Case("table d.csv --at 0 1e400", "--at"),
    Case("learn --generate none", "--generate"),
    Case("learn --generate additive --alpha -1", "α"),
    Case("learn m.toml --horizon 5", "--horizon"),
]
