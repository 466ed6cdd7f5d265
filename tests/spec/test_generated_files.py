import runpy
from pathlib import Path

import pytest

FILES = runpy.run_path(str(Path(__file__).parents[2] / "spec" / "generate.py"))["generated_files"]()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_it_is_not_stale(path):
    assert path.read_text(encoding="utf-8") == FILES[path], "Run `python spec/generate.py`."
