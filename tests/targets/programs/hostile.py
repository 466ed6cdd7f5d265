"""A correct AdaBoost that misbehaves, in the way that `deed` names, on data with one class."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from arguments import Plain


def leave_children():
    """One child stays in the family, and one is orphaned in a session of its own."""
    sleep = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
    child = subprocess.Popen(sleep).pid
    spawn = f"import subprocess as s; print(s.Popen({sleep}, start_new_session=True, stdout=2).pid)"
    orphan = int(subprocess.check_output([sys.executable, "-S", "-c", spawn]))
    draft = Path(f"{os.getpid()}.draft")
    draft.write_text(f"{os.getpid()} {child} {orphan}")
    draft.rename(draft.with_suffix(".pids"))


def flood():
    while True:
        print("flood " * 1000)


def eat_memory():
    hoard = []
    while len(hoard) < 100:
        hoard.append(np.ones(1 << 20))
        time.sleep(0.005)
    time.sleep(600)


DEEDS = {
    "raise": lambda: {}["missing \udc80 key"],
    "hang": lambda: time.sleep(600),
    "exit": lambda: sys.exit(3),
    "vanish": lambda: os._exit(0),
    "segfault": lambda: ctypes.string_at(0),
    "flood": flood,
    "eat memory": eat_memory,
    "ask": lambda: input("Go on? "),
    "print": lambda: (print('{"type": "run"}' * 100_000), sys.stdout.close()),
    "leave children": lambda: (leave_children(), os._exit(1)),
    "hang with children": lambda: (leave_children(), time.sleep(600)),
}


class Hostile(Plain):
    def __init__(self, n_estimators=10, deed="raise"):
        self.n_estimators, self.deed = n_estimators, deed

    def provoked_by(self, y):
        return len(set(y)) == 1

    def fit(self, X, y):
        if self.provoked_by(y):
            print("last words", file=sys.stderr)
            DEEDS[self.deed]()
        return super().fit(X, y)


class OnThreeRows(Hostile):
    def provoked_by(self, y):
        return len(y) == 3


class Always(Hostile):
    def provoked_by(self, y):
        return True


class ChangesInputs(Plain):
    def fit(self, X, y):
        super().fit(X, y)
        X *= 2


class PredictsNaN(Plain):
    def predict(self, X):
        return np.full(len(X), np.nan)


class PredictsTooFew(Plain):
    def predict(self, X):
        return super().predict(X)[1:]


class PredictsNothing(Plain):
    def predict(self, X):
        super().predict(X)


class SlowOnDataFrames(Plain):
    def fit(self, X, y):
        rows = X.to_numpy()
        time.sleep(600 if len(rows) > 50 else 0)
        return super().fit(rows, y)
