"""What IPython would define is what is judged, and each line of it can be found again."""

import json
import linecache
from pathlib import Path

import pytest

from adaboost_verify import CannotRun
from adaboost_verify.autodetect.sources import source_of

OLD, NEW = "def boost(X=0, y=0): return 'old'", "def boost(X=0, y=0): return 'new'"


@pytest.mark.parametrize("magic", ["%%script false", "%%writefile b.py", "%%timeit", "%%bash"])
def test_a_cell_that_ipython_would_not_run_defines_nothing(loaded, magic):
    found = loaded("a.ipynb", {"a.ipynb": [OLD, f"{magic}\n{NEW}"]})
    assert (found.target(), found.which) == ("old", "")


@pytest.mark.parametrize(
    "lead",
    [
        "",
        "%%time\n",
        "\n\n%%capture\n%%time\n\n",
        "!pip install a \\\n  b \\\n  c\n",
        "\nfiles = !ls\nlen?\nif files:\n    %cd ..\n",
        "text = '''\n!not a magic \\\n'''\n%matplotlib inline\n",
    ],
)
def test_the_last_definition_is_judged_at_its_true_line(loaded, lead):
    found = loaded("a.ipynb", {"a.ipynb": [OLD, lead + NEW]})
    code = found.target.__code__
    assert (found.target(), found.which) == ("new", " (the last of 2 definitions, in cell 3)")
    assert source_of(code.co_filename) == (Path("a.ipynb").resolve(), 3)
    assert code.co_firstlineno == lead.count("\n") + 1
    assert linecache.getline(code.co_filename, code.co_firstlineno) == NEW + "\n"


@pytest.mark.parametrize("target", ["a.ipynb", "a.ipynb:boost"])
def test_a_last_definition_that_does_not_parse_is_an_error(loaded, target):
    with pytest.raises(CannotRun, match="SyntaxError at cell 3, line 2"):
        loaded(target, {"a.ipynb": [OLD, "def boost():\n  return 1 +"]})


def test_so_is_that_of_a_helper(loaded):
    cells = ["def step(): return 1", "def boost(): return step()", "def step():\n  print 2"]
    with pytest.raises(CannotRun, match=r"cell 4, line 2.*Python 2"):
        loaded("a.ipynb:boost", {"a.ipynb": cells}).target()


def test_a_broken_cell_that_is_mended_or_not_needed_stops_nothing(loaded):
    cells = ["def boost(:", NEW, "pip install nowhere", "def plot(:", "raise NotImplementedError"]
    assert loaded("a.ipynb", {"a.ipynb": cells}).target() == "new"


def test_names_come_from_magics_that_run_python(loaded):
    cells = ["%run helpers.py", "%time B = 4", "if __name__ == '__main__':\n  C = 1"]
    files = {"a.ipynb": [*cells, "def boost(): return A + B + C"], "helpers.py": "A = 2"}
    assert loaded("a.ipynb", files).target() == 7


def test_a_notebook_of_format_3_is_read(loaded):
    cell = {"cell_type": "code", "input": [NEW], "language": "python", "outputs": []}
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    assert loaded("a.ipynb", {"a.ipynb": json.dumps(old)}).target() == "new"


@pytest.mark.parametrize(
    "text", ["", "[]", "7", '{"cells": [7]}', '{"cells": [{}]}', '{"nbformat": 9}']
)
def test_what_is_no_notebook_is_called_that(loaded, text):
    with pytest.raises(CannotRun, match="not a notebook"):
        loaded("a.ipynb", {"a.ipynb": text})
