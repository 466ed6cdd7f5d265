"""A line can be made to read otherwise, while the user's file stays as it is."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from adaboost_spec.strategies.datasets import line
from adaboost_verify import CannotRun
from adaboost_verify.handover import Edit
from adaboost_verify.transport.session import Limits, Session
from adaboost_verify.transport.targets import named

FILES = {
    "a.py": "from b import B\ndef boost():\n  return 1, B",
    "a.ipynb": ["from b import B", "%%time\ndef boost():\n  return 1, B"],
    "b.py": "\nB = 1",
}


@pytest.mark.parametrize(
    ("target", "edit", "result"),
    [
        ("a.py", Edit("a.py", None, 3, "  return 2, B"), (2, 1)),
        ("a.py", Edit("b.py", None, 2, "B = 2"), (1, 2)),
        ("a.ipynb", Edit("a.ipynb", 3, 3, "  return 2, B"), (2, 1)),
    ],
)
def test_an_edit_reaches_a_file_a_sibling_or_a_cell(loaded, target, edit, result):
    assert loaded(target, FILES, edit).target() == result
    assert (Path("a.py").read_text(), Path("b.py").read_text()) == (FILES["a.py"], FILES["b.py"])


def test_an_edit_of_no_line_is_an_error(loaded):
    with pytest.raises(CannotRun, match="no line 9"):
        loaded("a.py", FILES, Edit("a.py", None, 9, "pass"))


def test_an_edit_goes_to_the_worker_with_its_target(tmp_path):
    file = shutil.copy(Path(__file__).parents[1] / "programs" / "unneeded_import.py", tmp_path)
    before = Path(file).read_text()
    number = before.splitlines().index("            self.alphas.append(a)") + 1
    edit = Edit(file, None, number, "            self.alphas.append(2 * a)")
    plain, coefficients = named(file, False, {}), []
    for target in (plain, replace(plain, edit=edit)):
        with Session(target, Limits()) as session:
            coefficients.append(session.fit(line("-+-", 2)).coefficients)
    assert list(coefficients[1]) == list(2 * coefficients[0])
    assert Path(file).read_text() == before
