"""The generalised sequential probability ratio test of chess testing, and Elo with an interval.

`counts` run from worst to best: three for games, five for pairs of games. The method is Michel
Van den Bergh's, as used by fishtest: the likeliest outcome odds under each hypothesis.
"""

import math
from collections.abc import Sequence

import numpy as np

from bottune.core.arrays import Floats
from bottune.optimize._statistics import Z

ELO_PER_LOGIT = 400 / math.log(10)
BOUND = math.log(0.95 / 0.05)  # both error rates are 5%
UNSEEN = 1e-3  # stands in for a count of zero
MODELS = ("logistic", "normalized")


def log_likelihood_ratio(counts: Sequence[int], elo0: float, elo1: float, model: str) -> float:
    """How strongly the counts favour `elo1` over `elo0`."""
    seen = np.array([count or UNSEEN for count in counts])
    odds = _logistic_odds if model == "logistic" else _normalized_odds
    null, alternative = (odds(seen / seen.sum(), elo) for elo in (elo0, elo1))
    return float((seen * np.log(alternative / null)).sum())


def _likeliest(observed: Floats, excess: Floats) -> Floats:
    """The odds nearest `observed` under which `excess` averages zero."""
    low, high = -1 / excess.max(), -1 / excess.min()
    for _ in range(60):
        tilt = (low + high) / 2
        if (observed * excess / (1 + tilt * excess)).sum() > 0:
            low = tilt
        else:
            high = tilt
    return observed / (1 + tilt * excess)


def _logistic_odds(observed: Floats, elo: float) -> Floats:
    score = 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))
    return _likeliest(observed, np.linspace(0, 1, len(observed)) - score)


def _normalized_odds(observed: Floats, elo: float) -> Floats:
    scores = np.linspace(0, 1, len(observed))
    deviations = elo / (2 * ELO_PER_LOGIT) * math.sqrt(len(observed) // 2)
    odds = np.full(len(observed), 1 / len(observed))
    for _ in range(10):  # the constraint involves the spread, so linearise it and repeat
        mean = (odds * scores).sum()
        spread = math.sqrt((odds * (scores - mean) ** 2).sum())
        lead = deviations * spread * (1 + ((scores - mean) / spread) ** 2) / 2
        odds = _likeliest(observed, scores - 0.5 - lead)
    return odds


def elo_estimate(counts: Sequence[int]) -> tuple[float, list[float]]:
    """Logistic Elo and its 95% interval. Half a result added at each extreme keeps both finite."""
    padded = np.array(counts, np.float64)
    padded[[0, -1]] += 0.5
    scores = np.linspace(0, 1, len(counts))
    mean = float(np.average(scores, weights=padded))
    error = math.sqrt(np.average((scores - mean) ** 2, weights=padded) / padded.sum())
    elo = ELO_PER_LOGIT * math.log(mean / (1 - mean))
    reach = Z * ELO_PER_LOGIT * error / (mean * (1 - mean))
    return elo, [elo - reach, elo + reach]
