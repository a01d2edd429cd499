"""Ratings by maximum likelihood, with intervals.

A player's pull is its rating plus its seat's advantage. A table's order is that of drawing players
one by one with odds exp(pull) (Luce, 1959; Plackett, 1975), which for two is Bradley and Terry's
model. A tie counts half for each order, so ratings predict the mean score, as Elo's do.

choix and its like know no seat advantage, fractional results or intervals, so scipy maximises
the likelihood that is written out here.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.optimize import minimize

from bottune.core.arrays import Floats, Ints
from bottune.optimize.leagues.blocks import FAILED, NO_SEAT, Blocks

# Weak normal priors, in logits. They keep an unbeaten player finite (4 logits are 695 Elo).
PLAYER_SPREAD, SEAT_SPREAD = 4.0, 2.0
# A player's variance moves from the model's to the measured one as it gains this much information,
# which is that of 30 even games.
TRUSTED = 30 / 4


@dataclass(frozen=True)
class Fit:
    """In logits. Ratings average zero."""

    ratings: Floats
    errors: Floats
    lead_error: float  # of the gap between the best two
    covariance: Floats  # of the ratings, by the model
    advantages: Floats  # (condition, seat)


def fit(blocks: Blocks, players: int, seats: int) -> Fit:
    conditions = int(blocks.conditions.max(initial=0)) + 1
    likelihood = _Likelihood(blocks, players, seats, conditions)
    prior = np.repeat([PLAYER_SPREAD**-2, SEAT_SPREAD**-2], [players, conditions * seats])

    @lru_cache(maxsize=1)
    def terms(point: bytes) -> tuple[float, Floats, Floats]:
        x = np.frombuffer(point)
        value, slopes, information = likelihood.at(x)
        slope = prior * x - blocks.counts @ slopes
        return prior @ x**2 / 2 - value, slope, information + np.diag(prior)

    best = minimize(
        lambda x: terms(x.tobytes())[:2],
        np.zeros(len(prior)),
        jac=True,
        hess=lambda x: terms(x.tobytes())[2],
        method="trust-exact",
        options={"initial_trust_radius": 10.0},
    ).x
    _, slopes, information = likelihood.at(best)
    inverse = np.linalg.inv(information + np.diag(prior))
    influence = inverse[:players] - inverse[:players].mean(axis=0)  # on ratings less their mean
    covariance = influence[:, :players] - influence[:, :players].mean(axis=1, keepdims=True)

    # Draws and a block's shared luck change the noise, so it is measured block by block (the
    # sandwich of Huber, 1967). Few or one-sided games would make that too small.
    ratings = best[:players] - best[:players].mean()
    top = np.argsort(-ratings, kind="stable")[:2]
    lead = np.array([1, -1]) @ np.eye(players)[top]
    influence = np.vstack([influence, lead @ influence])
    measured = blocks.counts @ (slopes @ influence.T) ** 2 + influence**2 @ prior
    modelled = np.append(covariance.diagonal(), lead @ covariance @ lead)
    trust = 1 - TRUSTED / (TRUSTED + information.diagonal()[:players])
    trust = np.append(trust, trust[top].min())
    errors = np.sqrt(trust * measured + (1 - trust) * modelled)
    advantages = best[players:].reshape(conditions, seats)
    return Fit(ratings, errors[:-1], float(errors[-1]), covariance, advantages)


class _Likelihood:
    """Of a vector of ratings, then advantages. Its arrays are (order, place), best first."""

    def __init__(self, blocks: Blocks, players: int, seats: int, conditions: int) -> None:
        self._count, tables, places = blocks.players.shape
        self._size = players + conditions * seats + 1  # the last stands for no advantage
        # Each table has two orders, with its ties by rising and by falling place.
        keys = [blocks.ranks * places + sign * np.arange(places) for sign in (1, -1)]
        orders = np.argsort(np.stack(keys, axis=1))
        who, where = (
            np.take_along_axis(each[:, None], orders, axis=-1).reshape(-1, places)
            for each in (blocks.players, blocks.seats)
        )
        self._blocks = np.arange(self._count).repeat(2 * tables)
        advantage = players + blocks.conditions[self._blocks, None] * seats + where
        self._terms = np.hstack([who, np.where(where == NO_SEAT, self._size - 1, advantage)])
        # One place may stand for the copies of a rival in all the other seats.
        is_crowd = (where == NO_SEAT) & (where != NO_SEAT).any(axis=1, keepdims=True)
        self._crowds = np.log(np.where(is_crowd, max(1, seats - 1), 1))
        self._shares = (blocks.ranks[:, None, :, 0] != FAILED).repeat(2, axis=1).ravel() / 2
        self._weights = self._shares * blocks.counts[self._blocks]

    def at(self, x: Floats) -> tuple[float, Floats, Floats]:
        """The log likelihood, each block's slopes, and the information."""
        terms, size, places = self._terms, self._size, self._crowds.shape[1]
        pulls = sum(np.hsplit(np.append(x, 0.0)[terms], 2), self._crowds)
        pulls -= pulls.max(axis=1, keepdims=True)
        left = np.arange(places) >= np.arange(places - 1)[:, None]  # (draw, place)
        odds = np.exp(pulls)[:, None, :] * left
        totals = odds.sum(axis=-1)
        chances = odds / totals[..., None]
        value = self._weights @ (pulls[:, :-1] - np.log(totals)).sum(axis=1)
        expected = chances.sum(axis=1)
        slopes = self._shares[:, None] * ((np.arange(places) < places - 1) - expected)
        bends = np.eye(places) * expected[:, None] - np.einsum("odi,odj->oij", chances, chances)
        bends *= self._weights[:, None, None]
        return (
            float(value),
            _summed(np.tile(slopes, 2), self._blocks[:, None], terms, (self._count, size))[:, :-1],
            _summed(np.tile(bends, (2, 2)), terms[..., None], terms[:, None], (size, size))[
                :-1, :-1
            ],
        )


def _summed(values: Floats, rows: Ints, columns: Ints, shape: tuple[int, int]) -> Floats:
    cells = (rows * shape[1] + columns).ravel()
    return np.bincount(cells, values.ravel(), shape[0] * shape[1]).reshape(shape).astype(float)
