"""The causes that are true of each wrong implementation. Model-labelled, from its code."""

_TRUE_OF = {
    "inputs.written": "NormalisesCallersWeights RecodesCallersLabels SortsCallersRows",
    "inputs.overflow": "MidpointOverflowsSmallIntegers DifferenceWrapsUnsignedIntegers",
    "inputs.integers": "ScoresInFeatureDtype",
    "labels.coding": """ZeroLabelsUsedAsTheyAre PositiveMeansAboveZero FirstLabelSeenIsNegative
        PredictsSignsForAnyLabels TruncatesStringLabels""",
    "labels.lone": "LoneClassTakenForNegative",
    "start.ignored": "IgnoresSampleWeights",
    "start.unnormalised": "SampleWeightsNotNormalised StartsFromOneOverRowsPlusOne",
    "start.balanced": "BalancesClassesUnasked",
    "start.squared": "SquaresSampleWeights",
    "start.rounded": "SampleWeightsRoundedUpToCounts",
    "start.zero": "ZeroSampleWeightMeansMissing",
    "start.reordered": "SampleWeightsLeftInOldOrder",
    "learner.blind": """LearnerGetsEqualWeights SearchIgnoresWeights
        LearnerGetsLastRoundsWeights""",
    "learner.stale": "BestErrorSurvivesTheRound",
    "learner.power": "LearnerGetsRootsOfWeights",
    "learner.trimmed": "LearnerGetsTrimmedWeights",
    "learner.one-sided": "OneSidedSearch",
    "learner.features": "SearchSkipsLastFeature SearchForgetsEarlierFeatures",
    "learner.search": """SearchIgnoresWeights OneSidedSearch SearchSkipsLastFeature
        SearchForgetsEarlierFeatures SearchTakesFirstUsefulRule SearchComparesRoundedErrors
        SearchIgnoresGainsBelowMillionth SearchSplitsBetweenEqualValues SearchLeavesWeightsUnsorted
        ImpurityIgnoresLeafWeight LeavesLabelledByCount LearnerSeesFirst1000Rows""",
    "rule.threshold": "StoredRuleUsesStrictInequality FlippedRuleDiffersAtThreshold",
    "rule.negated": "PolarityNotStored",
    "rule.abstains": "RuleAbstainsAtThreshold",
    "rule.shared": "OneLearnerRefittedEveryRound",
    "rule.stale": "StoresPreviousRule",
    "rule.other": """StoredRuleUsesStrictInequality FlippedRuleDiffersAtThreshold PolarityNotStored
        FeatureNotStored StoredThresholdRounded OneLearnerRefittedEveryRound StoresPreviousRule""",
    "error.unweighted": "UnweightedError",
    "error.mean": "ErrorDividedByRowCount",
    "error.scaled": "ErrorCountsMistakesTwice ErrorDenominatorPadded",
    "error.odds": "ErrorIsOdds",
    "error.rows": "ErrorSkipsLastRow",
    "error.smoothed": "ErrorSmoothed",
    "error.rounded": "ErrorRoundedToFourPlaces",
    "error.reported": "ReportsAccuracyAsError ReportsUnweightedError",
    "normaliser.formula": """NormaliserLacksFactorTwo NormaliserIgnoresLearningRate
        ReportsLossAsNormaliser""",
    "step.scaled": """BaseTwoLogarithm BaseTenLogarithm HalvedTwice InvertedOdds HiddenShrinkage
        CoefficientOffByMillionth CoefficientOffByBillionth""",
    "step.formula": "OddsWithoutLogarithm LogarithmOfReciprocalError MisplacedParenthesis",
    "step.edge": "EdgeAsCoefficient GradientBoosting",
    "step.offset": "MulticlassTermOffByOne",
    "step.constant": "ConstantCoefficient RealAdaBoost GradientBoosting",
    "step.rounded": "CoefficientRoundedToThreePlaces",
    "step.capped": "CoefficientCappedAtThree ErrorClampedAtHundredth",
    "step.padded": "ThousandthAddedToError TinyConstantAddedToError",
    "step.rate": """IgnoresLearningRate LearningRateAppliedTwice LearningRateInsideLogarithm
        LearningRateCappedAtOne LearningRateSkipsFirstRound LearningRateOnlyInUpdate""",
    "update.missing": "WeightsNeverUpdated",
    "update.scaled": """UpdateSignReversed UpdateWithTwiceTheCoefficient UpdateInPowersOfTwo
        UpdateWithTruncatedE UpdateOffByBillionth OnlyMistakesRaisedByAlpha MissingHalf""",
    "update.exponent": """UpdateOmitsCoefficient UpdateUsesErrorForCoefficient
        UpdateUsesPreviousCoefficient BadRuleUpdatesWithAbsoluteStep""",
    "update.formula": """UpdateOmitsLabels UpdateFollowsEnsembleMistakes UpdateCompoundsWholeScore
        LogisticWeights LinearisedUpdate NormalisedBySoftmax""",
    "update.rate": "LearningRateOnlyInVote",
    "update.forgets": "UpdateForgetsEarlierRounds",
    "update.sample-weights": "SampleWeightsLostAfterFirstRound SampleWeightsAppliedEveryRound",
    "update.unnormalised": "WeightsNotNormalised NormalisedByEuclideanNorm",
    "update.range": "UnnormalisedWeightsUnderflow UnnormalisedWeightsOverflow",
    "update.rows": "UpdateSkipsLastRow",
    "update.clipped": "ExponentClippedAtFive",
    "update.floor": "WeightsFlooredAtThousandth ZeroWeightsRevived",
    "update.flushed": "TinyWeightsFlushedToZero",
    "update.capped": "WeightsCappedAtFourTenths",
    "update.rounded": "WeightsInHalfPrecision",
    "weight floor": "WeightsFlooredAtMachineEpsilon",
    "clamp": "ErrorClampedAtTenBillionth",
    "zero.dropped": "PerfectRuleDropped PerfectRuleGetsNoVote PerfectionJudgedOnZeroWeightRows",
    "zero.outvoted": "PerfectRuleOutvoted",
    "zero.unguarded": "PerfectRuleDividesByZero PerfectRuleMakesWeightsNan",
    "zero.tolerance": "TinyErrorCountsAsZero",
    "half.vote": "ChanceRuleGetsAVote",
    "half.reset": "ChanceRuleResetsWeights",
    "half.first-round": "EmptyModelCannotPredict",
    "half.no-split": "CrashesWhenNoFeatureVaries",
    "above-half.sign": "BadRuleGetsPositiveVote BadRuleNegatedTwice",
    "above-half.vote": "BadRuleErrorClippedBelowHalf",
    "one.unguarded": "AlwaysWrongRuleMakesNan",
    "one.vote": "AlwaysWrongRuleTakenForPerfect",
    "stop.small-edge": """StopsBelowHundredthEdge StopsBelowMillionthEdge
        SearchIgnoresGainsBelowMillionth""",
    "stop.equal-errors": "StopsOnEqualErrors",
    "stop.training-error": "StopsWhenTrainingErrorRises",
    "stop.repeated-rule": "StopsOnRepeatedRule",
    "rounds.count": "OneRoundTooFew OneRoundTooMany AtMost50Rounds AtMost1000Rounds",
    "rounds.revised": """RepeatedRuleOverwritesItsVote EarlierVotesDecay LearningRateCompounds
        SmallVotesPruned CoefficientsSortedWithoutRules""",
    "vote.terms": "ScoreOmitsLastRule ScoreOmitsFirstRule ScoreUsesFirst256Rules LabelFromLastRule",
    "vote.unweighted": "UnweightedVote VoteUsesLastCoefficient",
    "vote.rate": "VoteAppliesLearningRateAgain",
    "vote.rounded": "VoteUsesRoundedCoefficients",
    "vote.mean": "ScoreDividedByRuleCount",
    "vote.coding": "ScoreCountsOnlyPositiveVotes",
    "vote.clipped": "ScoreClippedAtTen",
    "vote.offset": "ScoreIncludesClassPrior",
    "vote.reversed": "ScoreSignReversed LabelsSwapped",
    "label.threshold": "LabelThresholdAtHalf LabelThresholdAtMillionth",
    "stages.lag": "StagedScoresLagOneRound",
    "stages.single": "StagedScoresNotCumulative StagedLabelsFromSingleRules",
    "stages.shared": "StagedScoresShareOneArray",
    "stages.scale": "StagedScoresDividedByFinalTotal",
    "stages.count": "StagedLabelsOmitLastRound",
    "probability.columns": "ProbabilityColumnsSwapped ProbabilityColumnsInOrderSeen",
    "probability.link": """ProbabilityLacksFactorTwo ProbabilityLeavesUnitInterval
        ProbabilityFromUnweightedVote""",
    "probability.sum": "ProbabilitiesDoNotSumToOne",
    "probability.overflow": "ProbabilityOverflows",
    "refit.state": """RefitKeepsOldRules RefitKeepsOldCoefficients RefitStartsFromOldWeights
        RefitKeepsRoundCounter RefitUsesCachedFeatures""",
    "algorithm.real": "RealAdaBoost",
    "algorithm.gradient": "GradientBoosting",
    "algorithm.arc-gv": "ArcGv",
}

# These say which part is at fault, and not what the fault is.
_ONLY_LOCATE = {"learner.search", "rule.other"}


def causes_given(report):
    """A guard is named as the reason for its warning, and not as a cause."""
    causes = {finding.cause.id for finding in report.findings if finding.cause}
    reasons = " ".join(finding.reason for finding in report.findings)
    return causes | {guard for guard in ("weight floor", "clamp") if guard in reasons}


def grade(cls, report):
    """Whether the report's diagnosis is "named", "located", "silent" or "wrong"."""
    given = causes_given(report)
    if any(cls.__name__ not in _TRUE_OF.get(cause, "").split() for cause in given):
        return "wrong"
    return "named" if given - _ONLY_LOCATE else "located" if given else "silent"
