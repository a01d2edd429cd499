"""Positions, actions and solutions as people read them."""

from collections.abc import Iterable

from bottune.agents.buckshot.solver import Solution, Step
from bottune.core.arrays import Record
from bottune.games.buckshot.position import (
    CUFFED,
    INVERTED,
    SAWED,
    SKIP,
    hand,
    live_chance,
    live_shells,
    lives,
    seen,
    seen_live,
    shells,
    turn,
    view_of,
)
from bottune.games.buckshot.rules import acts_live, after, effect_of
from bottune.games.buckshot.terms import (
    BEER,
    DEALER,
    GLASS,
    ITEMS,
    MEDICINE,
    MOST_ITEMS,
    PHONE,
    PLAYER,
    SHOOT_RIVAL,
    SHOOT_SELF,
    STEAL,
)

SIDES = ("player", "dealer")
KIND = ("blank", "live")


def items_of(load: Record, position: int, side: int) -> list[int]:
    """A side's items, oldest first."""
    slots = (slot for slot in range(MOST_ITEMS) if hand(position, side) >> slot & 1)
    return [int(load["items"][side, slot]) for slot in slots]


def listed(items: Iterable[int]) -> str:
    return ", ".join(ITEMS[item] for item in items) or "no items"


def command(action: int, side: int = PLAYER) -> str:
    """An action as one types it."""
    if action == SHOOT_SELF:
        return "shoot self"
    if action == SHOOT_RIVAL:
        return f"shoot {SIDES[1 - side]}"
    return ITEMS[action] if action < STEAL else f"steal {ITEMS[action - STEAL]}"


def result(step: Step) -> str:
    """How an action turned out, as its user sees it. Empty if it involves no chance."""
    effect = effect_of(step.action)
    if effect == MEDICINE:
        return "good" if step.outcome else "bad"
    if effect == PHONE:
        shell = step.outcome >> 1
        return f"{shell + 1} {KIND[step.outcome & 1]}" if shell else ""
    if effect in (GLASS, BEER, SHOOT_SELF, SHOOT_RIVAL):
        return KIND[acts_live(step.position, step.outcome)]
    return ""


def narrate(load: Record, step: Step, secrets: bool = True) -> str:
    """One line for a step. Without `secrets`, what only the dealer saw is left out."""
    side = turn(step.position)
    private = side == DEALER and effect_of(step.action) in (GLASS, PHONE)
    shown = result(step) if secrets or not private else ""
    if shown and effect_of(step.action) == PHONE:
        shown = "shell " + shown.replace(" ", " is ")
    line = f"{SIDES[side]}: {command(step.action, side)}" + (f" -> {shown}" if shown else "")
    later = after(load, step.position, step.action, step.outcome)
    for each, name in enumerate(SIDES):
        if lives(later, each) != lives(step.position, each):
            line += f" ({name}'s lives: {lives(later, each)})"
    return line


def board(load: Record, position: int) -> str:
    """The table as the player knows it."""
    view = view_of(position, PLAYER)
    live = live_shells(view)
    gun = [f"{live} live, {shells(view) - live} blank"]
    if turn(view) == PLAYER:  # the dealer's moves betray more than the count says
        odds = 1 - live_chance(view, 0) if view & INVERTED else live_chance(view, 0)
        gun.append(f"chamber {odds:.0%} live")
    gun += [
        f"shell {shell + 1} {KIND[seen_live(view) >> shell & 1]}"
        for shell in range(1, shells(view))
        if seen(view, PLAYER) >> shell & 1
    ]
    gun += [word for flag, word in ((SAWED, "sawed"), (INVERTED, "inverted")) if view & flag]
    lines = [f"  gun     {'; '.join(gun)}"]
    for side, name in enumerate(SIDES):
        line = f"  {name}  {lives(view, side)}/{load['max_lives']} lives; "
        line += listed(items_of(load, view, side))
        if view & CUFFED and side != turn(view):
            line += "; handcuffed" if view & SKIP else "; has missed a turn"
        lines.append(line)
    return "\n".join(lines)


def reach(solution: Solution) -> str:
    if solution.complete:
        return "searched to the end of the load"
    return f"searched to depth {solution.depth}"


def ranked(solution: Solution) -> str:
    """The actions, best first, with their values."""
    rows = (f"  {solution.values[each]:+9.4f}  {command(each)}" for each in solution.ranking)
    return "\n".join([f"Best first, {reach(solution)}:", *rows])
