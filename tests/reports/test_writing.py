"""Report files are written whole or not at all."""

import json
import os
import stat
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from adaboost_verify.cli import main
from adaboost_verify.errors import CannotRun
from adaboost_verify.reports.files import write_whole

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


def test_the_command_writes_every_format(tmp_path):
    paths = {name: tmp_path / name for name in ("json", "junit", "markdown", "html")}
    options = [f"--{name}={path}" for name, path in paths.items()]
    assert CliRunner().invoke(main, ["audit", str(EXAMPLE), *options]).exit_code == 0
    texts = {name: path.read_text("utf-8") for name, path in paths.items()}
    report = json.loads(texts["json"])
    assert report["verdict"] == "pass" and report["versions"] and "seed" in report
    assert ElementTree.fromstring(texts["junit"]).get("tests") == str(len(report["clauses"]))
    assert texts["html"].count("<figure") == 4
    assert all(report["inputs"]["model"] in text for text in texts.values())
