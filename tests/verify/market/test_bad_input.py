"""Every bad file and option of `game`, `sweep`, `example` and `extremal` gets one line."""

import json
import os
import shlex
from pathlib import Path

import pytest

from instances.market.examples.catalogue import example_path

TOML = 'sellers = ["s"]\nbuyers = ["a", "b"]\nalpha = 0\n[gain]\na = [0, 1]\nb = [0, 2]\n'
TOML += '[[externality]]\nfrom = "a"\nto = "b"\njoint = [[0, 0], [0, 3]]\n'
JSON = '{"sellers": ["s"], "buyers": ["a"], "gain": {"a": [0, 3]}}'
NFG = 'NFG 1 R "" { "a" "b" } { 2 2 }\n0 0 0 0 0 0 0 3\n'
EXTREMAL = "extremal --externality joint --buyers 2 --sellers 1 --wrae best"
NUMBERS = {
    "nan": "not a number",
    "inf": "not a number",
    "1/0": "divides by zero",
    "1e999999999": "exponent",
    "1e-999999999": "exponent",
    "9" * 5000: "longer than",
    "": "not a number",
}


def sellers(count):
    return TOML.replace('["s"]', json.dumps([f"s{k}" for k in range(count)]))


def chain(buyers):
    names = [f"b{k}" for k in range(buyers)]
    links = [
        {"from": names[k - 1], "to": names[k], "joint": [[0, 0], [0, 1]]} for k in range(buyers)
    ]
    gains = {name: [0, 1] for name in names}
    return json.dumps({"sellers": ["s"], "buyers": names, "gain": gains, "externality": links})


MARKETS = {
    "empty.toml": ("", "'sellers' is missing"),
    "empty.json": ("", "not valid JSON"),
    "cut.toml": (TOML[:-6], "not valid TOML"),
    "cut.json": (JSON[:-6], "not valid JSON"),
    "list.json": ("[]", "expected a table"),
    "binary.toml": (bytes(range(256)), "not UTF-8"),
    "utf16.toml": (TOML.encode("utf-16"), "not UTF-8"),
    "deep.toml": (TOML.replace("3", "[" * 100_000), "nested too deeply"),
    "deep.json": (JSON.replace("3", "[" * 100_000), "nested too deeply"),
    "deep-table.toml": (TOML.replace("3", "{a=" * 100_000), "nested too deeply"),
    "deep-key.toml": ("a" + ".a" * 200_000 + " = 1", "nested too deeply"),
    "deep-header.toml": ("[gain" + '."a"' * 200_000 + "]", "nested too deeply"),
    "60-sellers.toml": (sellers(60), "from 1 to 20 names"),
    "20-sellers.toml": (sellers(20), "expected 1048576 entries"),
    "no-sellers.toml": (sellers(0), "from 1 to 20 names"),
    "no-buyers.toml": (TOML.replace('["a", "b"]', "[]"), "from 1 to 100,000 names"),
    "escape.toml": (TOML.replace('"s"', '"\\u001b[2J"'), "printable"),
    "surrogate.json": (JSON.replace('"s"', '"\\ud800"'), "printable"),
    "bare-fraction.toml": (TOML.replace("3", "1/3"), "in quotation marks"),
    "bare-fraction.json": (JSON.replace("3", "1/3"), "in quotation marks"),
    "bare-order.toml": (TOML.replace("[0, 1]", "{ s+t = 1 }"), "in quotation marks"),
    "tree.efg": ('EFG 2 R "" { "a" }', "an extensive-form game"),
    "tree.txt": ('EFG 2 R "" { "a" }', "an extensive-form game"),
    "graph.agg": ("#AGG\n2\n", "an action-graph game"),
    "book.xlsx": (b"PK\x03\x04\xff", "save the sheet as CSV"),
    "page.txt": ("<?xml version='1.0'?>", "XML"),
    "nan.toml": (TOML.replace("3", "nan"), "not a number"),
    "nan.json": (JSON.replace("3", "NaN"), "not a number"),
    "exponent.toml": (TOML.replace("3", "1e999999999"), "exponent"),
    "exponent.json": (JSON.replace("3", "1e999999999"), "exponent"),
    "integer.toml": (TOML.replace("3", "9" * 10**6), "digits"),
    "integer.json": (JSON.replace("3", "9" * 10**6), "digits"),
    "hexadecimal-name.toml": (TOML.replace('"s"', "0x" + "f" * 9000), "digits"),
    "null.json": (JSON.replace("3", "null"), "expected a number"),
    "alpha.toml": (TOML.replace("alpha = 0", 'alpha = "1/0"'), "alpha: '1/0' divides by zero"),
} | {
    f"number{k}.toml": (TOML.replace("3", f'"{number}"'), message)
    for k, (number, message) in enumerate(NUMBERS.items())
}
GAMES = {
    "empty.nfg": "",
    "cut.nfg": NFG[:-4],
    "toml.nfg": TOML,
    "deep.nfg": NFG.replace("{", "{" * 100_000),
    "vast.nfg": NFG.replace("2 2", "99999999999 99999999999"),
    "players.nfg": 'NFG 1 R "" {' + ' ""' * 5000 + "} {" + " 2" * 5000 + "} 0",
    "zero.nfg": NFG.replace("2 2", "2 0"),
} | {f"number{k}.nfg": NFG.replace("3", number) for k, number in enumerate(NUMBERS)}
OUTPUTS = {
    "game m.toml --certificate": ".json",
    "game m.toml --export": ".nfg",
    "game m.toml --html": ".html",
    "game g.nfg --export": ".nfg",
    "sweep m.toml --plot": ".png",
    "sweep m.toml --html": ".html",
    "example copycat --out": ".toml",
    f"{EXTREMAL} --out": ".toml",
    f"{EXTREMAL} --certificate": ".json",
}
PLACES = {"folder": "it is a folder", "absent/x": "no such folder", "x" * 300: "too long"}
CASES = [
    *(
        (f"{command} {rest}", status, message)
        for command in ("game", "sweep")
        for rest, status, message in [
            ("absent.toml", 2, "No such file"),
            ("folder.toml", 2, "directory"),
            ("vast.toml", 2, "larger than the limit"),
            ("chain.json", 3, "1,025 interacting buyers"),
            ("m.toml --html m.toml", 2, "already used"),
            ("m.toml --html link", 2, "already used"),
            *((f"m.toml --limit {n}", 2, "--limit") for n in ("-1", "nan", "1/0", "9" * 5000)),
        ]
    ),
    *(
        (f"{command} --timeout {seconds}", 2, "timeout")
        for command in ("game m.toml", "sweep m.toml", EXTREMAL)
        for seconds in ("0", "-1", "nan", "1/0", "''")
    ),
    *(
        (f"{option} '{number}'", 2, message)
        for option in ("game m.toml --alpha", f"{EXTREMAL} --alpha", f"{EXTREMAL} --epsilon")
        for number, message in NUMBERS.items()
    ),
    *(
        (f"{option} {place}{suffix}", 2, message)
        for option, suffix in OUTPUTS.items()
        for place, message in PLACES.items()
    ),
    *(
        (f"{EXTREMAL} --{count} {value}", status, message)
        for count in ("buyers", "sellers")
        for value, status, message in [
            *((value, 2, count) for value in ("0", "-1", "nan", "1.5", "1e999999999")),
            *((value, 3, "too large") for value in ("60", "9" * 100)),
        ]
    ),
    (f"{EXTREMAL} --alpha 2", 2, "from 0 to 1"),
    (f"{EXTREMAL} --epsilon 0", 2, "positive"),
    (f"{EXTREMAL} --wrae mean", 2, "--wrae"),
    (f"{EXTREMAL} --externality any", 2, "--externality"),
    (f"{EXTREMAL} --out a.json --certificate a.json", 2, "already used"),
    (f"{EXTREMAL} --out a.nfg", 2, ".toml or .json"),
    ("extremal", 2, "Missing option"),
    ("game", 2, "Missing argument"),
    ("game chain.json --mixed", 3, "limit"),
    ("game chain.json --correlated", 3, "limit"),
    ("game chain.json --export a.nfg", 3, "limit"),
    ("game three.toml --dynamics 0,0", 2, "or 3 between commas"),
    ("game three.toml --dynamics 4", 2, "from 0 to 3"),
    ("game three.toml --dynamics -1", 2, "unknown seller"),
    ("game three.toml --dynamics image", 2, "did you mean 'images'"),
    ("game three.toml --dynamics ''", 2, "unknown seller"),
    ("game three.toml --dynamics " + "9" * 5000, 2, "unknown seller"),
    ("game g.nfg --dynamics 0,2", 2, "no strategy"),
    ("game m.toml --export out.txt", 2, ".nfg or .toml or .json"),
    ("game m.toml --export m.toml", 2, "already used"),
    ("game m.toml --certificate ./m.toml", 2, "already used"),
    ("game m.toml --certificate a.json --export a.json", 2, "already used"),
    ("game g.nfg --export a.toml", 2, "end in .nfg"),
    ("game g.nfg --alpha 1", 2, "no transaction cost"),
    ("sweep g.nfg", 2, "no transaction cost"),
    ("sweep m.toml --plot phases.gif", 2, ".png"),
    ("example arms", 2, "unknown example"),
    ("example ''", 2, "unknown example"),
    ("example ../copycat", 2, "unknown example"),
    ("example --out mine.toml", 2, "needs an example"),
    ("example copycat --out m.toml", 2, "exists already"),
    ("example copycat --out a.nfg", 2, ".toml or .json"),
    *((f"{c} {name}", 2, text) for name, (_, text) in MARKETS.items() for c in ("game", "sweep")),
    *((f"game {name}", 2, name) for name in GAMES),
]


def fill(folder):
    files = {name: content for name, (content, _) in MARKETS.items()} | GAMES
    files |= {"m.toml": TOML, "g.nfg": NFG, "chain.json": chain(1025), "vast.toml": ""}
    files["three.toml"] = example_path("arms-race").read_bytes()
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    for suffix in set(OUTPUTS.values()):
        (folder / f"folder{suffix}").mkdir()
    os.truncate(folder / "vast.toml", 2**27)
    (folder / "link").symlink_to("m.toml")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return fill(tmp_path_factory.mktemp("bad"))


@pytest.mark.parametrize(("line", "status", "message"), CASES, ids=lambda value: f"{value}"[-60:])
def test_one_line_and_nothing_written(cli, folder, monkeypatch, line, status, message):
    monkeypatch.chdir(folder)
    before = {path: path.stat().st_mtime_ns for path in Path().iterdir()}
    run = cli(*shlex.split(line))
    assert (run.status, run.out, run.err.count("\n")) == (status, "", 1)
    assert message in run.err
    assert before == {path: path.stat().st_mtime_ns for path in Path().iterdir()}


def test_a_read_only_folder_is_refused_before_the_search(cli, folder, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root may write anywhere
    run = cli("game", folder / "chain.json", "--html", folder / "page.html")
    assert (run.status, run.out) == (2, "")
    assert "read-only" in run.err
