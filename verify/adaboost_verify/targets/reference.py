"""This package's own reference, through the same interface as any other implementation."""

from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np

import adaboost_reference
from adaboost_spec.formats.cases import Case
from adaboost_spec.formats.conventions import Conventions
from adaboost_spec.formats.protocol import Capabilities
from adaboost_spec.formats.runs import Run
from adaboost_verify.adapter import Adapter
from adaboost_verify.autodetect.learners import Log
from adaboost_verify.autodetect.reading import MOST_STAGES


class Reference(Adapter):
    name = "adaboost_reference"
    capabilities = Capabilities(
        sample_weights=True,
        learning_rate=True,
        scripted_rules=True,
        refit=True,
        continued_training=True,
        dtypes=True,
    )

    def __init__(
        self,
        above_half: adaboost_reference.AboveHalf = "negative",
        learning_rate: float | None = None,
    ) -> None:
        if above_half not in get_args(adaboost_reference.AboveHalf):
            raise ValueError(f"above_half must be negative, zero or stop, not {above_half!r}")
        self.above_half = above_half
        self.conventions = Conventions(
            precision="float64",
            coefficient_scale=1,
            learning_rate=learning_rate,
            score="F",
            probability="logistic(2F)",
            learner="stump",
            randomised=False,
            criterion="error",
            thresholds="all",
            leaf_rows=1,
            full_resolution=True,
            at_zero="stop",
            at_half="stop",
            above_half=above_half,
            weight_floor=0,
            error_clamp=0,
        )

    def fit(self, case: Case) -> Run:
        log = Log(case)
        features, labels = case.features.astype(case.dtype), case.labels.copy()
        weights = None if case.sample_weights is None else case.sample_weights.copy()
        fit = partial(
            adaboost_reference.fit,
            features,
            labels,
            learning_rate=case.learning_rate,
            learner=None if case.script is None else log.rule_for,
            above_half=self.above_half,
        )
        ensemble = fit(case.pause_after or case.rounds, sample_weight=weights)
        if case.pause_after and ensemble.stopped == "all rounds":
            # It goes on from the weights w₀·exp(−yF) that the first fit leaves.
            left = case.given_weights * np.exp(-labels * ensemble.score(features))
            more = fit(case.rounds - case.pause_after, sample_weight=left)
            ensemble = replace(more, rounds=ensemble.rounds + more.rounds)
        given = {"the features": (features, case.features), "the labels": (labels, case.labels),
                 "the weights": (weights, case.sample_weights)}  # fmt: skip
        points = case.points.astype(case.dtype)
        return Run(
            predictions=ensemble.predict(points),
            scores=ensemble.score(points),
            probabilities=ensemble.probabilities(points),
            rules=np.array([each.rule(points) for each in ensemble.rounds]),
            coefficients=np.array([each.coefficient for each in ensemble.rounds]),
            errors=np.array([each.error for each in ensemble.rounds]),
            normalisers=np.array([each.normaliser for each in ensemble.rounds]),
            staged_scores=ensemble.staged_scores(points) if case.rounds <= MOST_STAGES else None,
            weights=None if case.script is None else np.array(log.weights),
            changed_inputs=[name for name, (now, then) in given.items() if np.any(now != then)],
        )
