import runpy
from pathlib import Path


def test_the_disc_example_draws_its_picture(tmp_path):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "disc.py"))
    example["main"](tmp_path / "disc.png")
    assert (tmp_path / "disc.png").read_bytes().startswith(b"\x89PNG")
