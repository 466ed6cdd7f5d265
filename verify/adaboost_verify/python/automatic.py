"""The adapter for Python code that comes with none."""

import copy
import dis
import sys
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

import adaboost_reference
from adaboost_spec.cases import CLASSES, Case, Coding, coded
from adaboost_spec.conventions import Conventions
from adaboost_spec.protocol import Capabilities
from adaboost_spec.runs import Run
from adaboost_spec.strategies.datasets import sensitive
from adaboost_spec.strategies.scripts import scripted
from adaboost_verify.adapter import Adapter, Refusal
from adaboost_verify.errors import CannotRun
from adaboost_verify.python import discovery, signatures, state
from adaboost_verify.python.learners import Injected, Log
from adaboost_verify.python.reading import MOST_STAGES, Layout, read_run
from adaboost_verify.python.signatures import FIT_METHODS, Role, Slot


class Automatic(Adapter):
    """Takes a class, a configured instance, a function that fits, or a factory of models."""

    def __init__(self, subject: Any, parameters: dict[str, Any]) -> None:
        is_instance = not isinstance(subject, type) and signatures.method_name(subject, FIT_METHODS)
        self.maker = type(subject) if is_instance else subject
        self.name = _name(self.maker)
        if not callable(self.maker):
            raise signatures.unrecognised(f"{subject!r:.60} is neither a class nor a function.")
        self._owner = (
            self.maker if isinstance(self.maker, type) else _product(self.maker, parameters)
        )
        if self._owner is not None and discovery.predict_name(self._owner) in (None, "__call__"):
            raise signatures.unrecognised(f"{self.name} has no predict method.")
        slots = signatures.slots_of(self.maker, self._owner)
        settings = _configuration(subject, slots) if is_instance else {}
        settings |= _given(self.name, slots, parameters)
        self._arrangements = list(signatures.arrangements(self.name, slots, settings))
        self._arrangement = self._arrangements[0]
        self._is_configured = bool(parameters)
        self._restore_shared_state = state.restorer(self.maker)
        self._model: Any = None
        self._coding: Coding = "-1/+1"
        name = discovery.predict_name(self._owner) if self._owner is not None else "__call__"
        self._layout = Layout({"predictions": name or "predict"})
        self._describe(scripted_rules=False, codings=())

    def fit(self, case: Case) -> Run:
        try:
            return self._run(case)
        except Exception as error:
            if self._was_deliberate(error):
                raise Refusal(f"{type(error).__name__}: {error}") from None
            raise

    def try_out(self) -> None:
        """Fit a few easy cases, to see how it is called and what it shows."""
        if len(self._arrangements) > 1:
            self._find_round_count()
        self._coding = self._usual_coding()
        case = discovery.sample_case()
        try:
            fits = [
                (self._fitted(each)[0], each) for each in (case, replace(case, labels=-case.labels))
            ]
            self._layout = discovery.find_methods(fits[1][0], case, self._coding)
        except (Exception, SystemExit) as error:
            self._blame_parameters(error)
            return
        with suppress(Exception):
            discovery.find_series(self._layout, fits, self._coding, self._rate)
        codings = tuple(each for each in CLASSES if each != self._coding and self._claims(each))
        self._describe(self._follows_scripts(), codings)

    @property
    def _rate(self) -> float:
        return self.conventions.learning_rate or 1.0

    def _describe(self, scripted_rules: bool, codings: tuple[Coding, ...]) -> None:
        roles, settings = self._arrangement.roles, self._arrangement.settings
        self.capabilities = Capabilities(
            sample_weights="weights" in roles,
            learning_rate="rate" in roles,
            scripted_rules=scripted_rules,
            refit=roles["features"].stage == 1,
            dtypes=True,
            codings=codings,
        )
        rate = settings.get(roles["rate"]) if "rate" in roles else None
        if rate is not None and not (isinstance(rate, int | float) and 0 < rate <= 1000):
            raise CannotRun(f"{roles['rate'].name} must be a number above 0, not {rate!r}.")
        self.conventions = Conventions(learning_rate=rate)

    def _run(self, case: Case) -> Run:
        model, log, changed = self._fitted(case)
        points = case.points.astype(case.dtype)
        run = read_run(model, self._layout, points, case.coding or self._coding, case.rounds)
        if not np.array_equal(points, case.points):
            changed.append("the points to predict")
        weights = np.array(log.weights) if log is not None and log.weights is not None else None
        return replace(run, weights=weights, changed_inputs=changed)

    def _fitted(self, case: Case) -> tuple[Any, Log | None, list[str]]:
        """The model, the log of any injected learner, and the inputs that were written to."""
        case = replace(case, coding=case.coding or self._coding)
        inputs = _inputs(case)
        values: dict[Role, Any] = {role: array.copy() for role, array in inputs.items()}
        values |= {
            "rounds": case.rounds,
            "rate": self.conventions.learning_rate or case.learning_rate,
            "seed": case.seed,
        }
        log = None
        learner = self._arrangement.roles.get("learner")
        needs_one = (
            learner is not None and learner.required and learner not in self._arrangement.settings
        )
        if case.script is not None or needs_one:
            log = Log(case)
            values["learner"] = Injected(log)
        model = self._train(values, case.refit)
        changed = [
            role for role, array in inputs.items() if not np.array_equal(array, values[role])
        ]
        return model, log, [f"the {role}" for role in changed]

    def _train(self, values: dict[Role, Any], refit: bool) -> Any:
        arrangement = signatures.Arrangement(
            self._arrangement.roles, copy.deepcopy(self._arrangement.settings)
        )
        if not refit:
            self._restore_shared_state()
            self._model = arrangement.call(self.maker, 0, values)
        fit = signatures.method_name(self._owner, FIT_METHODS)
        if fit is not None:
            arrangement.call(getattr(self._model, fit), 1, values)
        # A function may return its scoring function along with other things.
        parts = self._model if isinstance(self._model, tuple) else ()
        self._model = next(filter(discovery.predict_name, parts), self._model)
        return self._model

    def _predictions(self, case: Case) -> np.ndarray | None:
        with suppress(Exception, SystemExit):
            model, coding = self._fitted(case)[0], case.coding or self._coding
            run = read_run(
                model,
                discovery.find_methods(model, case, coding),
                case.points,
                coding,
                MOST_STAGES + 1,
            )
            return run.predictions if run.scores is None else run.scores
        return None

    def _usual_coding(self) -> Coding:
        """±1, unless it fails on those labels, or only comes out right on 0 and 1."""
        case = replace(sensitive(0, 6, 8), learning_rate=self._rate)
        model = adaboost_reference.fit(
            case.features, case.labels, case.rounds, learning_rate=self._rate
        )
        right = model.predict(case.points)

        def agreement(coding: Coding) -> float:
            found = self._predictions(replace(case, coding=coding))
            return (
                0.0
                if found is None or found.shape != right.shape
                else float(np.mean(found * right > 0))
            )

        usual = agreement("-1/+1")
        if usual == 1:
            return "-1/+1"
        other = agreement("0/1")
        # Code that only ever says one class agrees on about half of the points.
        return "0/1" if other == 1 or usual < 0.7 < other else "-1/+1"

    def _find_round_count(self) -> None:
        """Of several parameters that might be it, the one that changes the model."""
        case = sensitive(0, 6, 8)
        for arrangement in self._arrangements:
            self._arrangement = arrangement
            short, long = (
                self._predictions(replace(case, rounds=rounds)) for rounds in (1, case.rounds)
            )
            if short is not None and long is not None and not np.array_equal(short, long):
                return
        raise signatures.unrecognised(
            f"Cannot tell which argument of {self.name} is its round count."
        )

    def _blame_parameters(self, error: BaseException) -> None:
        """A model that only fails with the values of --param has been given bad ones."""
        if (
            self._owner is None
            and self._model is not None
            and not discovery.predict_name(self._model)
        ):
            raise signatures.unrecognised(
                f"{self.name} returns neither a model nor a scoring function."
            )
        if not self._is_configured:
            return
        configured, self._arrangement = (
            self._arrangement,
            signatures.Arrangement(self._arrangement.roles),
        )
        works_without = self._predictions(discovery.sample_case()) is not None
        self._arrangement = configured
        if works_without:
            raise CannotRun(f"{self.name} does not accept the values of --param: {error}")

    def _claims(self, coding: Coding) -> bool:
        """Setting `classes_` to the labels it was given is scikit-learn's way to accept a coding."""
        self._model = None
        with suppress(Exception, SystemExit):
            self._fitted(replace(discovery.sample_case(rounds=1), coding=coding))
        return list(getattr(self._model, "classes_", ())) == list(CLASSES[coding])

    def _follows_scripts(self) -> bool:
        if "learner" not in self._arrangement.roles:
            return False
        with suppress(Exception, SystemExit):
            case = scripted(0, 12, ["good"] * 3)
            model, log, _ = self._fitted(case)
            read_run(model, self._layout, case.points, self._coding, case.rounds)
            return log is not None and log.calls > 0
        return False

    def _was_deliberate(self, error: BaseException) -> bool:
        """Whether the implementation's own code has a `raise` or `assert` for this."""
        trace = error.__traceback__
        while trace is not None and trace.tb_next is not None:
            trace = trace.tb_next
        if trace is None or isinstance(error, MemoryError):
            return False
        code = trace.tb_frame.f_code
        owner = self._owner if isinstance(self._owner, type | None) else type(self._owner)
        own_files = {each.__code__.co_filename for each in state.functions_of(owner or self.maker)}
        return (
            code.co_filename in own_files
            and dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
        )


def _inputs(case: Case) -> dict[Role, np.ndarray]:
    labels = coded(case.labels, case.coding or "-1/+1")
    if case.dtype == "float32" and case.coding != "strings":
        labels = labels.astype(case.dtype)
    inputs: dict[Role, np.ndarray] = {
        "features": case.features.astype(case.dtype),
        "labels": labels,
    }
    return inputs if case.sample_weights is None else inputs | {"weights": case.sample_weights}


def _name(maker: Any) -> str:
    name = getattr(maker, "__qualname__", type(maker).__name__)
    package = str(getattr(maker, "__module__", "")).partition(".")[0]
    version = getattr(sys.modules.get(package), "__version__", None)
    return f"{name} ({package} {version})" if version else name


def _product(factory: Any, parameters: dict[str, Any]) -> Any:
    """An unfitted model, if the function makes one. A function that takes the data does not."""
    required = [
        each.name for each in signatures.parameters_of(factory) if each.default is each.empty
    ]
    unset = [name for name in required if name not in parameters]
    if len(unset) > 1:
        return None
    with suppress(Exception):
        product = factory(
            **dict.fromkeys(unset, 1),
            **{name: parameters[name] for name in required if name in parameters},
        )
        return product if signatures.method_name(product, FIT_METHODS) else None
    return None


def _configuration(instance: Any, slots: list[Slot]) -> dict[Slot, Any]:
    """The constructor's arguments, as far as the instance remembers them and they are not defaults."""
    return {
        slot: value
        for slot in slots
        if slot.stage == 0
        and signatures.role_by_name(slot) not in ("rounds", "seed", "features", "labels")
        if (value := getattr(instance, slot.name, slot.parameter.default))
        is not slot.parameter.default
        and not (np.isscalar(value) and value == slot.parameter.default)
    }


def _given(name: str, slots: list[Slot], parameters: dict[str, Any]) -> dict[Slot, Any]:
    by_name = {slot.name: slot for slot in slots}
    for parameter in parameters:
        if parameter not in by_name:
            raise CannotRun(f"{name} has no parameter {parameter}. It has: {', '.join(by_name)}.")
        if signatures.role_by_name(by_name[parameter]) in (
            "rounds",
            "features",
            "labels",
            "weights",
        ):
            raise CannotRun(f"Leave out --param {parameter}: each case sets it.")
    return {by_name[parameter]: value for parameter, value in parameters.items()}
