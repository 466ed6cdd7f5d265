"""Training data from a file. DuckDB reads CSV, TSV and Parquet; NumPy reads its own npz."""

import glob
import tempfile
import zipfile
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from adaboost_verify.auditing.columns import positions, quoted
from adaboost_verify.auditing.inputs import check_size, first_lines, head
from adaboost_verify.errors import CannotRun

MOST_CELLS = 500_000_000
NUMBER, TRUTH, TEXT = range(3)
# The cells that count as missing in a column of numbers.
MISSING = "('', 'na', 'n/a', '#n/a', 'null', 'none')"
DIALECT = """header = false, quote = '"', escape = '"', comment = '', hive_partitioning = false"""
TEXT_FORM = "The first line must be the header, and every row must have as many cells as it has."
UNSUPPORTED = {".xlsx", ".xls", ".ods", ".npy", ".pkl", ".pickle", ".json", ".feather", ".zip"}

Column = tuple[str, np.ndarray]
Database = duckdb.DuckDBPyConnection


@dataclass(frozen=True)
class Data:
    # A DataFrame, or the one matrix of an npz file.
    features: Any
    labels: np.ndarray
    sample_weights: np.ndarray | None


def read(
    path: Path, label: str | None, weight: str | None, names: list[str] | None, allow_pickle: bool
) -> Data:
    """`names` are the model's features. Without them, all the other columns are, in order."""
    columns = _columns(path, allow_pickle)
    present = [name for name, _ in columns]
    if label is None:
        raise CannotRun(f"Name the label column with --label. {path} has {quoted(present)}.")
    if label == weight:
        raise CannotRun(f"--label and --weight both name {label!r}. Give two different columns.")
    roles = positions([label] if weight is None else [label, weight], present)
    others = [column for position, column in enumerate(columns) if position not in roles]
    if matrices := [column for column in others if column[1].ndim > 1]:
        features = _matrix(path, matrices, names)
    else:
        features = _frame(path, others if names is None else columns)
    weights = None if weight is None else columns[roles[1]][1]
    return Data(features, columns[roles[0]][1], weights)


def _columns(path: Path, allow_pickle: bool) -> list[Column]:
    head(path, "data")
    suffix = path.suffix.lower()
    if suffix in UNSUPPORTED:
        raise CannotRun(f"Cannot read {suffix} data. Save {path} as CSV, TSV, Parquet or npz.")
    if suffix == ".npz":
        return _npz(path, allow_pickle)
    parquet = suffix in {".parquet", ".pq"}
    try:
        with tempfile.TemporaryDirectory() as scratch, _database(scratch) as database:
            columns = _parquet(database, path) if parquet else _text(database, path, Path(scratch))
    except UnicodeDecodeError:
        raise CannotRun(f"{path} is not UTF-8 text. Save it as CSV in UTF-8.") from None
    except (duckdb.Error, OSError) as error:
        fix = "Save it again as Parquet." if parquet else TEXT_FORM
        raise CannotRun(f"Cannot read {path}: {first_lines(error)}. {fix}") from None
    if not columns or not len(columns[0][1]):
        raise CannotRun(f"{path} has no data rows. Export the training data again.")
    return columns


def _database(scratch: str) -> Database:
    database = duckdb.connect(
        config={"autoinstall_known_extensions": False, "temp_directory": scratch}
    )
    database.execute("SET enable_progress_bar = false")
    return database


def _pattern(path: Path) -> str:
    """DuckDB takes every path as a pattern."""
    return glob.escape(str(path.absolute()))


def _parquet(database: Database, path: Path) -> list[Column]:
    pattern = _pattern(path)
    table = "read_parquet(?, hive_partitioning = false)"
    counts = database.execute(f"SELECT count(*) FROM {table}", [pattern]).fetchall()
    names = database.execute(f"DESCRIBE FROM {table}", [pattern]).fetchall()
    # Parquet compresses so well that its size says little.
    if (cells := counts[0][0] * len(names)) > MOST_CELLS:
        raise CannotRun(
            f"The data has {cells:,} cells, and the limit is {MOST_CELLS:,}. Load it in "
            "Python and call adaboost_verify.audit(model, X, y), which has no limit."
        )
    frame = database.execute(f"FROM {table}", [pattern]).df()
    # pandas stores a shuffled or filtered index as an extra column.
    return [(name, _array(frame[name])) for name in frame.columns if name != "__index_level_0__"]


def _text(database: Database, path: Path, scratch: Path) -> list[Column]:
    _load_cells(database, path, scratch)
    header = database.execute("FROM cells LIMIT 1").fetchone() or ()
    database.execute("DELETE FROM cells WHERE rowid = 0")
    columns = [(name or "", cells) for name, cells in zip(header, _typed(database), strict=False)]
    return [(name, cells) for name, cells in columns if name.strip() or pd.notna(cells).any()]


def _load_cells(database: Database, path: Path, scratch: Path) -> None:
    """Load as text, header and all, so that no name is altered and no "yes" becomes true."""
    first, whole = scratch / "header.csv", scratch / "data.csv"
    # DuckDB would stumble on mixed line ends, or on a line of spaces.
    with path.open(encoding="utf-8-sig") as source, whole.open("w", encoding="utf-8") as copy:
        lines = (line for line in source if not line.isspace())
        header = next(lines, "")
        copy.writelines(chain([header], lines))
    # From the header alone: given a ragged row, the sniffer would settle for a single column.
    first.write_text(header, encoding="utf-8")
    sniff = f"SELECT Delimiter, len(Columns) FROM sniff_csv(?, {DIALECT})"
    separator, width = database.execute(sniff, [_pattern(first)]).fetchall()[0]
    database.execute(
        f"""CREATE TABLE cells AS
        FROM read_csv(?, delim = ?, columns = ?, auto_detect = false, {DIALECT})
        WHERE trim(concat(*COLUMNS(*))) <> ''""",
        [_pattern(whole), separator, {f"column{index}": "VARCHAR" for index in range(width)}],
    )


def _typed(database: Database) -> list[np.ndarray]:
    """Each column as numbers or as truth values if all its cells are such, or else as written."""
    word = "coalesce(lower(trim(COLUMNS(*))), '')"
    # Cell by cell, since DuckDB takes quadratic time to plan an aggregate of every column.
    kinds = database.execute(
        f"""SELECT CASE
            WHEN TRY_CAST(COLUMNS(*) AS DOUBLE) IS NOT NULL THEN {NUMBER}
            WHEN {word} IN {MISSING} THEN {NUMBER}
            WHEN {word} IN ('true', 'false') THEN {TRUTH}
            ELSE {TEXT}
        END::TINYINT FROM cells"""
    ).df()
    casts = [_cast(f"#{index + 1}", column) for index, column in enumerate(kinds.to_numpy().T)]
    frame = database.execute(f"SELECT {', '.join(casts)} FROM cells").df()
    return [_array(cells) for _, cells in frame.items()]


def _cast(column: str, kinds: np.ndarray) -> str:
    if (kinds == NUMBER).all():
        return f"TRY_CAST({column} AS DOUBLE)"
    return f"trim({column})::BOOLEAN" if (kinds == TRUTH).all() else column


def _array(cells: Any) -> np.ndarray:
    """With NaN for a missing value, which is what scikit-learn's imputers look for."""
    if cells.hasnans:
        cells = cells.astype(float if pd.api.types.is_numeric_dtype(cells) else object)
        cells = cells.where(cells.notna(), np.nan)
    return np.asarray(cells)


def _npz(path: Path, allow_pickle: bool) -> list[Column]:
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()))
        with np.load(path, allow_pickle=allow_pickle) as arrays:
            return [(name, np.atleast_1d(arrays[name])) for name in arrays.files]
    except CannotRun:
        raise
    except Exception as error:
        fix = "Save it again with numpy.savez."
        if "allow_pickle" in str(error):
            fix = "Loading objects runs code: save text with astype(str), or pass --allow-pickle."
        raise CannotRun(f"Cannot read {path}: {first_lines(error)}. {fix}") from error


def _matrix(path: Path, matrices: list[Column], names: list[str] | None) -> Any:
    if len(matrices) > 1:
        found = quoted(name for name, _ in matrices)
        raise CannotRun(f"{path} has several matrices: {found}. Keep only the training features.")
    matrix = matrices[0][1]
    if names is not None and matrix.shape[1:] == (len(names),):
        return pd.DataFrame(matrix, columns=names, copy=False)
    return matrix


def _frame(path: Path, columns: list[Column]) -> Any:
    if len({len(values) for _, values in columns}) > 1:
        lengths = quoted({name: len(values)} for name, values in columns)
        raise CannotRun(f"The arrays in {path} must have one length, but have {lengths}.")
    frame = pd.DataFrame(dict(enumerate(values for _, values in columns)), copy=False)
    return frame.set_axis([name for name, _ in columns], axis="columns")
