"""The files that go back to each author."""

import re

import pytest

from adaboost_verify import CannotRun, handouts
from reports.samples import RIGHT, located


def test_names_neither_collide_nor_leave_the_folder(tmp_path):
    targets = ["a/b.py", "a-b.py", "A/B.py", "a/b.py", "../../a", "/", "", "-rf", "\udc80\n"]
    targets += ["é" * 300 + ending for ending in "ab"]
    names = handouts.file_names(targets)
    assert len({name.casefold() for name in names}) == len(targets)
    assert all(re.fullmatch(r"\w[\w.-]*\.txt", name) for name in names)
    for name in names:
        handouts.write(tmp_path / name, RIGHT)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(names)


def test_a_name_does_not_depend_on_the_other_targets_or_on_what_the_file_holds():
    assert handouts.file_names(["ann.py", "bob.py"])[1:] == handouts.file_names(["bob.py: Boost"])


def test_a_report_replaces_an_earlier_one_and_needs_no_other_file(tmp_path):
    path = tmp_path / "report.txt"
    handouts.write(path, RIGHT)
    handouts.write(path, located(replay="adaboost-verify replay saved.json"))
    text = path.read_text("utf-8")
    assert text.startswith("WRONG") and "12 | alpha" in text and "saved.json" not in text


@pytest.mark.parametrize(
    "edit",
    [lambda text: "", lambda text: f"{text}Well done.\n", lambda text: text.replace("RIGHT", "A+")],
)
def test_a_file_that_someone_has_written_in_is_kept(tmp_path, edit):
    path = tmp_path / "report.txt"
    handouts.write(path, RIGHT)
    edited = edit(path.read_text("utf-8"))
    path.write_text(edited, "utf-8")
    with pytest.raises(CannotRun, match="was not replaced"):
        handouts.write(path, RIGHT)
    assert path.read_text("utf-8") == edited


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "report.txt").symlink_to("elsewhere.txt")
    with pytest.raises(CannotRun, match="was not replaced"):
        handouts.write(tmp_path / "report.txt", RIGHT)
    assert not (tmp_path / "elsewhere.txt").exists()
