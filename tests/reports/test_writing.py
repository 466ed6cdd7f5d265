"""Report files are written whole or not at all."""

import json
import os
import shutil
import stat
from importlib import resources
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from adaboost_verify.errors import CannotRun
from adaboost_verify.files import write_whole

EXAMPLE = Path(__file__).parents[2] / "examples" / "run.json"


def test_a_new_file_has_the_usual_permissions(tmp_path):
    usual, path = tmp_path / "usual", tmp_path / "new" / "report"
    usual.touch()
    write_whole(path, "ε")
    assert (path.read_text("utf-8"), path.stat().st_mode) == ("ε", usual.stat().st_mode)


def test_a_link_and_its_files_permissions_are_kept(tmp_path):
    path, link = tmp_path / "report", tmp_path / "link"
    path.touch(0o640)
    link.symlink_to(path)
    write_whole(link, "new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o640)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_whole(pipe, "text")
        assert reader.read() == "text"


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def half_written(path, content):
        path.write_text("ne")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "report").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", half_written)
    with pytest.raises(CannotRun, match="No space left"):
        write_whole(path, "new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(CannotRun, match="Cannot write"):
        write_whole(tmp_path, "text")


@pytest.mark.parametrize(
    "options",
    [
        "--json run.json",
        "--html folder/../run.json",
        "--junit link",
        "--write-known-failures run.json",
        "--json report --markdown report",
        "--known-failures known.json --json known.json",
    ],
)
def test_no_file_in_use_is_overwritten(run, folder, options):
    shutil.copy(EXAMPLE, folder)
    Path("link").symlink_to("run.json")
    Path("known.json").write_text('{"version": 1, "failures": []}')
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = run(f"audit run.json {options}")
    assert result.exit_code == 2 and "would overwrite" in result.output
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_nor_is_the_code_that_is_checked(run, boost):
    boost()
    assert "would overwrite" in run("check boost.py:Boost --json boost.py").output


@pytest.mark.parametrize(
    ("job", "verdict"), [("audit run.json", "pass"), ("check boost.py --effort quick", "fail")]
)
def test_the_command_writes_every_format(run, boost, folder, job, verdict):
    shutil.copy(EXAMPLE, folder)
    boost(rate=1.01)
    names = ("json", "junit", "markdown", "html")
    run(" ".join([job, *(f"--{name}={name}" for name in names)]))
    texts = {name: Path(name).read_text("utf-8") for name in names}
    report = json.loads(texts["json"])
    schema = resources.files("adaboost_spec") / "schemas" / "report.json"
    jsonschema.validate(report, json.loads(schema.read_text("utf-8")))
    assert report["verdict"] == verdict and report["versions"] and report["inputs"]
    assert ElementTree.fromstring(texts["junit"]).get("tests") == str(len(report["clauses"]))
    assert texts["html"].count("<figure") == 4
    assert all(digest in text for digest in report["inputs"].values() for text in texts.values())
