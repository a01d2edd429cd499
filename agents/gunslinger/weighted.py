"""Scores every living player by a weighted sum of features, and shoots the highest if it is
above a threshold.

The first eight features are those of Moody and Cruz's player, and start at its weights.
"""

import numpy as np

from bottune.core.arrays import Floats, Record
from bottune.core.jit.intrinsics import as_int64, count, lowest, overlay
from bottune.core.jit.kernel import kernel
from bottune.core.parameters import Real
from bottune.core.space import Space
from bottune.games.gunslinger.rules import HOLD_FIRE, MAX_PLAYERS, QUIET_ROUNDS, has


def _weight(start: float) -> Real:
    return Real(start, low=-50, high=50)


SPACE = Space(
    friend=_weight(-10),
    enemy=_weight(5.6),
    stranger=_weight(-2.8),  # neither of those
    shot=_weight(5.6),  # bullets it took last round, mine included
    foe=_weight(1.2),  # shots it ever fired at me
    friends_foe=_weight(1.2),  # living friends of mine that it ever shot at
    retaliation=_weight(10),  # its last target is alive to shoot back
    enemy_count=_weight(0.5),  # estimate of the living who hold it an enemy
    ally_count=_weight(0),  # estimate of its living friends
    attacker=_weight(0),  # it shot at me last round
    friends_attacker=_weight(0),  # it shot at a living friend last round
    enemies_attacker=_weight(0),  # it shot at a living enemy last round
    my_target=_weight(0),  # I shot at it last round
    exposed=_weight(0),  # someone who is likely to shoot again shot at it last round
    exposed_enemy=_weight(0),  # the same, for an enemy
    retaliation_enemy=_weight(0),  # `retaliation`, for an enemy
    bully=_weight(0),  # its last target is alive, and had held fire
    threshold=_weight(0),  # the score to beat
    patience=_weight(5),  # added to it until I or a friend have been shot at,
    under_fire=_weight(0),  # if I took a bullet last round,
    mourning=_weight(0),  # by the share of my friends who are dead,
    lull=_weight(0),  # and by the share of the ten quiet rounds that has passed
)
PARAMS = SPACE.dtype

SUSPECT = np.dtype(
    [
        ("shots_at_me", "i4"),
        ("victims", "i4"),  # whom it ever shot at
        ("attackers", "i4"),  # who ever shot at it
        ("haters", "i4"),  # who shot at it without having been shot at by it
        ("defenders", "i4"),  # who answered a shot at it
        ("last_target", "i4"),  # in the round before the one in view
        ("bullets", "i4"),
    ],
    align=True,
)
NOTES = np.dtype([("provoked", "i8"), ("of", SUSPECT, MAX_PLAYERS)], align=True)


@kernel
def _forget(view: Record, notes: Record) -> None:
    notes.provoked = False
    for player in range(view.players):
        suspect = notes.of[player]
        suspect.shots_at_me = suspect.victims = suspect.attackers = 0
        suspect.haters = suspect.defenders = 0
        suspect.last_target = HOLD_FIRE


@kernel
def _observe(view: Record, notes: Record) -> int:
    """Note who shot whom, and return the players who can expect another bullet."""
    for player in range(view.players):
        notes.of[player].bullets = 0
    under_fire, shooters = 0, view.fired
    while shooters:
        player = lowest(shooters)
        shooters &= shooters - 1
        target = as_int64(view.shots[player])
        shooter, victim = notes.of[player], notes.of[target]
        under_fire |= has(view.alive, player) << target
        victim.bullets += 1
        shooter.shots_at_me += target == view.me
        notes.provoked |= has(view.friends | 1 << view.me, target)
        victim.haters |= (1 << player) & ~victim.victims
        if victim.last_target != HOLD_FIRE and victim.last_target != player:
            notes.of[victim.last_target].defenders |= 1 << player
    exposed = 0
    for player in range(view.players):
        target = notes.of[player].last_target = as_int64(view.shots[player])
        if target != HOLD_FIRE:
            notes.of[player].victims |= 1 << target
            notes.of[target].attackers |= 1 << player
            exposed |= has(view.alive & ~under_fire & ~(1 << view.me), player) << target
    return exposed


@kernel
def _reputation(view: Record, suspect: Record, player: int) -> tuple[float, float]:
    """How many living players seem to hate this one, and how many to be its friends.

    Those who have shown neither count by the share that everyone has.
    """
    others = view.alive & ~(1 << player | 1 << view.me)
    fought = suspect.victims | suspect.attackers
    unknown = count(others & ~fought & ~suspect.defenders) / (view.players - 1)
    enemies = count(others & suspect.haters) + unknown * count(view.enemies)
    allies = count(others & suspect.defenders & ~fought) + unknown * count(view.friends)
    return enemies, min(allies, count(view.friends))


@kernel
def _badness(view: Record, params: Record, suspect: Record, player: int, exposed: int) -> float:
    friend, enemy = has(view.friends, player), has(view.enemies, player)
    aim = has(view.fired, player) << max(0, suspect.last_target) & view.alive
    enemies, allies = _reputation(view, suspect, player)
    return (
        params.friend * friend
        + params.enemy * enemy
        + params.stranger * (1 - friend - enemy)
        + params.shot * suspect.bullets
        + params.foe * suspect.shots_at_me
        + params.friends_foe * count(suspect.victims & view.friends & view.alive)
        + params.retaliation * count(aim)
        + params.enemy_count * enemies
        + params.ally_count * allies
        + params.attacker * has(aim, view.me)
        + params.friends_attacker * count(aim & view.friends)
        + params.enemies_attacker * count(aim & view.enemies)
        + params.my_target * (view.shots[view.me] == player)
        + params.exposed * has(exposed, player)
        + params.exposed_enemy * (enemy & has(exposed, player))
        + params.retaliation_enemy * (enemy & count(aim))
        + params.bully * count(aim & ~view.fired)
    )


@kernel
def _threshold(view: Record, params: Record, notes: Record) -> float:
    return (
        params.threshold
        + params.patience * (1 - notes.provoked)
        + params.under_fire * notes.of[view.me].bullets
        + params.mourning * count(view.friends & ~view.alive) / max(1, count(view.friends))
        + params.lull * view.quiet / QUIET_ROUNDS
    )


@kernel
def weighted(view: Record, weights: Floats) -> int:
    params, notes = weights.view(PARAMS)[0], overlay(view.notes, NOTES)
    if view.round == 0:
        _forget(view, notes)
    exposed = _observe(view, notes)
    target, worst = HOLD_FIRE, _threshold(view, params, notes)
    others = view.alive & ~(1 << view.me)
    while others:
        player = lowest(others)
        others &= others - 1
        badness = _badness(view, params, notes.of[player], player, exposed)
        if badness > worst:
            target, worst = player, badness
    return target
