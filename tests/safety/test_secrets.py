"""What a user passes on holds no secret from a command line, and no absolute path."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from adaboost_verify.redaction import Redaction

SECRET = "hunter2-swordfish"


@pytest.mark.parametrize(
    "command",
    [
        f"env API_KEY={SECRET} node boost.js",
        f"env DATABASE={SECRET} node boost.js",
        f"env 'password={SECRET} too' node boost.js",
        f"node boost.js --token {SECRET}",
        f"node boost.js --accessToken={SECRET}",
        f"java -Dapi.key={SECRET} boost.js",
        f"boost.js https://ann:{SECRET}@example.org/fit",
        f"boost.js 'https://example.org/fit?rounds=3&sig={SECRET}'",
        f"boost.js -H 'Authorization: Bearer {SECRET}'",
        f"boost.js -u ann:{SECRET}",
        f"sh -c 'TOKEN=\"{SECRET}\" node boost.js'",
        f"sh -c 'node boost.js --secret {SECRET}'",
        f"""boost.js '{{"api_key": "{SECRET}"}}'""",
    ],
)
def test_a_secret_is_hidden_in_the_command_and_where_it_is_echoed(command):
    text = Redaction(command).text(f"{command} wrote {SECRET}, and was cut off at {SECRET[:9]}")
    assert "hunter2" not in text and "boost.js" in text


def test_a_short_secret_is_hidden_and_spoils_no_other_word():
    command = "node x.js --token x"
    assert Redaction(command).text(f"{command}: exit") == "node x.js --token ***: exit"


@pytest.mark.parametrize(
    "text",
    [
        "env OMP_NUM_THREADS=1 LANG=C.UTF-8 ./boost --passes 300 --keyword 'a b'",
        "2F/A, ε/(1 − ε), w /w.sum(), a / b, ../tmp/x, https://example.org/usr/x and /dev/stdout",
    ],
)
def test_other_text_is_left_as_it_is(text):
    assert Redaction(text if text.startswith("env") else "").text(text) == text


def test_paths_become_relative_or_lose_their_start(folder):
    text = f'"{folder}/a b.py", {folder.parent}/c.py:3, /usr/share/x/y.jar.'
    text += " /usr/lib/site-packages/a/b/c.py"
    assert Redaction().text(text) == '"a b.py", ../c.py:3, …/x/y.jar. …/a/b/c.py'


def everything_written():
    paths = [*Path().glob("r.*"), *Path("saved").iterdir()]
    return "".join(path.read_text("utf-8") for path in paths)


ECHOES = """
import json, os, sys
for line in sys.stdin:
    if json.loads(line)["type"] == "hello":
        print(json.dumps({"type": "hello", "version": 1, "name": __file__}), flush=True)
    else:
        message = f"{os.environ['API_KEY']} {sys.argv}"
        print(json.dumps({"type": "crashed", "message": message}), flush=True)
        print(os.environ["API_KEY"], os.getcwd(), file=sys.stderr, flush=True)
"""


def test_no_file_holds_a_secret_or_a_path(run, folder):
    Path("echoes.py").write_text(ECHOES)
    words = ["env", f"API_KEY={SECRET}", sys.executable, "-S", str(folder / "echoes.py")]
    formats = "json", "junit", "markdown", "html", "csv"
    options = [f"--{name}=r.{name}" for name in formats] + [f"--counterexamples={folder}/saved"]
    options += ["--effort=quick", "--param=api_key=open-sesame", "--write-known-failures=r.known"]
    result = run(["check", "--command", shlex.join(words), *options])
    written = everything_written() + result.stdout
    assert "API_KEY=***" in written
    for private in (SECRET, "open-sesame", str(folder.parent), f" {sys.executable}"):
        assert private not in written
    replay = json.loads(Path("r.json").read_bytes())["findings"][0]["replay"]
    assert re.search(
        r"replay saved/\S+ --command .* --param 'api_key=\*\*\*'  # fill in \*", replay
    )


def test_an_audit_is_titled_without_its_folder(run, folder):
    run(["audit", str(folder / "run.json"), "--json=r.json"])
    assert json.loads(Path("r.json").read_bytes())["target"].startswith("run.json")
