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
from scipy.sparse import csr_array
from scipy.special import logsumexp

from bottune.core.arrays import Floats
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
    ).x
    _, slopes, information = likelihood.at(best)
    inverse = np.linalg.inv(information + np.diag(prior))
    influence = inverse[:players] - inverse[:players].mean(axis=0)  # on ratings less their mean
    covariance = influence[:, :players] - influence[:, :players].mean(axis=1, keepdims=True)

    # Draws and a block's shared luck change the noise, so it is measured block by block (the
    # sandwich of Huber, 1967). Few or one-sided games would make that too small.
    measured = blocks.counts @ (slopes @ influence.T) ** 2 + influence**2 @ prior
    trust = 1 - TRUSTED / (TRUSTED + information.diagonal()[:players])
    errors = np.sqrt(trust * measured + (1 - trust) * covariance.diagonal())
    ratings = best[:players] - best[:players].mean()
    return Fit(ratings, errors, covariance, best[players:].reshape(conditions, seats))


class _Likelihood:
    def __init__(self, blocks: Blocks, players: int, seats: int, conditions: int) -> None:
        count, tables, self._places = blocks.players.shape
        places = np.arange(self._places)
        # Each table twice, best first, with its ties in rising and in falling order of place.
        orders = np.stack([np.argsort(blocks.ranks * len(places) + s * places) for s in (1, -1)], 1)
        who, where = (
            np.take_along_axis(each[:, None], orders, axis=-1)
            for each in (blocks.players, blocks.seats)
        )
        advantage = players + blocks.conditions[:, None, None, None] * seats + where
        rows, seated = np.arange(who.size), (where != NO_SEAT).ravel()
        cells = np.append(rows, rows[seated]), np.append(who, advantage.ravel()[seated])
        self._pulls = csr_array(
            (np.ones(len(cells[0])), cells), shape=(who.size, players + conditions * seats)
        )
        # One place may stand for the copies of a rival in all the other seats.
        is_crowd = (where == NO_SEAT) & (where != NO_SEAT).any(axis=-1, keepdims=True)
        self._crowds = np.log(np.where(is_crowd, max(1, seats - 1), 1)).reshape(-1, len(places))
        finished = (blocks.ranks[:, None, :, 0] != FAILED).repeat(2, axis=1)
        self._shares = finished.ravel() / 2
        self._weights = self._shares * blocks.counts.repeat(2 * tables)
        owners = np.arange(count).repeat(2 * tables * len(places))
        self._by_block = csr_array((np.ones(who.size), (owners, rows)), shape=(count, who.size))

    def at(self, x: Floats) -> tuple[float, csr_array, Floats]:
        """The log likelihood, each block's slopes, and the information."""
        places = self._places
        pulls = (self._pulls @ x).reshape(-1, places) + self._crowds
        left = np.arange(places) >= np.arange(places - 1)[:, None]  # (draw, place)
        drawn = np.where(left, pulls[:, None, :], -np.inf)
        totals = logsumexp(drawn, axis=-1)
        chances = np.exp(drawn - totals[..., None])
        value = self._weights @ (pulls[:, :-1] - totals).sum(axis=1)
        slopes = self._shares[:, None] * ((np.arange(places) < places - 1) - chances.sum(axis=1))
        bends = np.eye(places) * chances.sum(axis=1)[:, None] - chances.mT @ chances
        bends *= self._weights[:, None, None]
        by_place = [self._pulls[place::places] for place in range(places)]
        information: csr_array = sum(
            one.T @ other.multiply(bends[:, i, j, None])
            for i, one in enumerate(by_place)
            for j, other in enumerate(by_place)
        )
        slopes = self._by_block @ self._pulls.multiply(slopes.reshape(-1, 1))
        return float(value), slopes, information.toarray()
