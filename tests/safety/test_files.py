"""No file of the user's is changed, by the target or by a report."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from adaboost_spec.formats.runs import Run
from adaboost_spec.strategies.datasets import line
from adaboost_verify import CannotRun
from adaboost_verify.transport.folders import listing_of
from adaboost_verify.transport.session import Limits, Session
from adaboost_verify.transport.targets import named

CARELESS = """
import gzip, logging, os, pickle, shutil, subprocess, tempfile
from pathlib import Path
import numpy as np
from adaboost_verify import Adapter, Run
from sibling import log

class Careless(Adapter):
    def fit(self, case):
        if case.rounds == 2:
            subprocess.run(["cat", "table.csv"])
        log.write("fit")
        assert open("data/rows.csv").read() == "mine"
        np.savetxt("table.csv", [7])
        assert np.loadtxt("table.csv") == 7
        np.save("weights.npy", [7])
        assert np.load("weights.npy") == 7
        pickle.dump(7, open(os.path.abspath("model.pkl"), "wb"))
        gzip.open("model.gz", "wb").close()
        logging.FileHandler("run.log", "w").close()
        with open("history.txt", "a") as history:
            history.write(" and more")
        assert Path("history.txt").read_text() == "mine and more"
        Path("link").write_text("through a link")
        os.close(os.open("low.bin", os.O_WRONLY | os.O_TRUNC))
        os.truncate("long.txt", 0)
        os.remove("old.txt")
        assert not os.path.exists("old.txt")
        Path("old.txt").touch(exist_ok=False)
        shutil.copy("data/rows.csv", "copy.csv")
        os.rename("moved.txt", "replaced.txt")
        Path("draft").write_text("new")
        os.replace("draft", "saved.txt")
        assert Path("saved.txt").read_text() == "new"
        os.utime("data")
        os.remove("nearly/empty/a.txt")
        os.removedirs(os.path.abspath("nearly/empty"))
        assert os.path.exists("data/rows.csv") and not os.path.exists("nearly")
        shutil.move("results", tempfile.mkdtemp())
        shutil.rmtree("plots")
        os.makedirs("plots/deep")
        assert os.listdir("plots") == ["deep"]
        with tempfile.TemporaryDirectory() as own:
            for text in ("first", "second"):
                Path(own, "input").write_text(text)
                assert subprocess.check_output(["cat", f"{own}/input"], text=True) == text
        assert not os.path.exists(own)
        return Run(predictions=np.ones(len(case.points)))
"""
MINE = (
    "log.txt data/rows.csv table.csv weights.npy model.pkl model.gz run.log history.txt linked.txt "
    "low.bin long.txt old.txt copy.csv moved.txt replaced.txt results/a/b.txt plots/deep/a.png "
    "saved.txt nearly/empty/a.txt"
)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("temporary", [None, *filter(os.path.isdir, ["/dev/shm"])])
def test_a_careless_target_works_and_changes_nothing(monkeypatch, temporary):
    monkeypatch.setattr(tempfile, "tempdir", temporary)
    write(dict.fromkeys(MINE.split(), "mine"))
    write({"careless.py": CARELESS, "sibling.py": "log = open('log.txt', 'w')"})
    Path("link").symlink_to("linked.txt")
    before = snapshot()
    with Session(named("careless.py", False, {}), Limits()) as session:
        outcome = session.fit(line("-+", 1))
        assert isinstance(outcome, Run), outcome
        # The other program would read the user's table, and the target be blamed for that.
        with pytest.raises(CannotRun, match=r"overwrite table\.csv for another program"):
            session.fit(line("-+", 2))
    assert snapshot() == before


def test_a_folder_stands_for_what_may_be_a_booster():
    loop = "def f(a, b, c):\n  for _ in a: pass"
    kept = {
        "ann.py": "class AdaBoost: ...",
        "bob/hw3.py": loop,
        "cy/__init__.py": "class Model:\n  def fit(self): ...",
        "di.py": "print 'Python 2'",
        "ed.ipynb": json.dumps({"cells": [{"source": ["x = 1\ndef f(): ..."]}]}),
    }
    scripts = {
        "clean.py": "import os\ndef main(): os.remove('x')\nmain()",
        "n.ipynb": '{"cells": []}',
    }
    installed = ["env/pyvenv.cfg", "env/a.py", "lib/site-packages/a.py", "node_modules/a.py"]
    write({f"class/{name}": text for name, text in (kept | scripts).items()})
    write({f"class/{name}": loop for name in installed})
    listing = listing_of("class")
    assert listing.targets == [f"class/{name}" for name in kept]
    left_out = {*scripts, "env", "lib/site-packages", "node_modules"}
    assert set(listing.left_out) == {f"class/{name}" for name in left_out}


def test_what_a_folder_leaves_out_is_listed(run):
    write({"class/ann.py": "def boost(:", "class/clean.py": "open('ran', 'w')"})
    assert "Left out class/clean.py: it defines no booster." in run("check class").stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        "check faulty:Boost --json faulty.py",
        "check reference --csv notes.ipynb",
        "check reference --json link",
        "audit run.json --junit pyproject.toml",
        "check --command 'perl boost' --json boost",
        "check reference --param table=run.json --json run.json",
    ],
)
def test_a_report_never_replaces_code_or_what_it_reads(run, arguments):
    write({"notes.ipynb": "{}", "pyproject.toml": "", "boost": "code"})
    Path("link").symlink_to("faulty.py")
    before, result = snapshot(), run(arguments)
    assert result.exit_code == 2 and "would overwrite" in result.stderr
    assert snapshot() == before


def test_a_report_on_standard_output_is_added_to_a_log(program):
    Path("log").write_text("earlier\n")
    subprocess.run(f"{program} audit run.json --json /dev/stdout >> log", shell=True, check=True)
    log = Path("log").read_text("utf-8")
    assert log.startswith("earlier\n") and json.loads(log[log.index("\n{") :])["job"] == "audit"


@pytest.mark.parametrize("redirection", ["2>&1 | true", ">&- 2>&-", "> /dev/full"])
def test_reports_are_written_though_nobody_reads_the_output(program, redirection):
    command = f"set -o pipefail; {program} audit run.json --json r.json {redirection}"
    assert subprocess.run(["bash", "-c", command]).returncode == 0
    assert json.loads(Path("r.json").read_bytes())["verdict"] == "pass"


@pytest.mark.parametrize(
    ("source", "reason"),
    [("print 'old'", "Python 2"), ("def boost(X, y, T):\n  xrange(T)", "xrange")],
)
def test_a_target_that_cannot_be_called_still_gets_its_reports(run, folder, source, reason):
    write({"a.py": source})
    result = run(
        f"check '{folder}/a.py' --json r.json --junit r.xml --html r.html --markdown r.md "
        "--write-known-failures k.json"
    )
    assert result.exit_code == 2 and reason in result.stderr
    for name in ("r.json", "r.xml", "r.html", "r.md"):
        text = Path(name).read_text("utf-8")
        assert reason in text and str(folder) not in text
    assert not Path("k.json").exists()


@pytest.mark.parametrize(
    "table",
    [
        "tool.adaboost_verify",
        "tool.AdaBoost-Verify",
        "tool.adaboost.verify",
        "tools.adaboost-verify",
        "adaboost-verify",
        "tool.adaboost-verfy",
    ],
)
def test_a_misnamed_table_is_an_error(run, table):
    write({"pyproject.toml": f"[tool.adaboost]\nrounds = 3\n[{table}]\ncoefficient_scale = 2"})
    result = run("check reference --json r.json")
    assert result.exit_code == 2 and f"rename [{table}] to [tool.adaboost-verify]" in result.stderr
    assert not Path("r.json").exists()


POOLED = """
import multiprocessing, joblib
import numpy as np
from adaboost_verify import Adapter, Run
open("ran", "w")

def one(_):
    open("log.txt", "w")
    return 1

class Pooled(Adapter):
    def fit(self, case):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert pool.map(one, [0]) == joblib.Parallel(2)([joblib.delayed(one)(0)])
        return Run(predictions=np.ones(len(case.points)))
"""


def test_the_processes_of_its_pools_change_nothing_either():
    write({"pooled.py": POOLED, "log.txt": "mine"})
    before = snapshot()
    with Session(named("pooled.py", False, {}), Limits(fit_seconds=120)) as session:
        outcome = session.fit(line("-+", 1))
    assert isinstance(outcome, Run), outcome
    assert snapshot() == before
