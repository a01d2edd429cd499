"""Reading what people type: counts, items and moves."""

import re
from dataclasses import dataclass

from bottune.agents.buckshot.advisor.words import SIDES
from bottune.core.arrays import Record
from bottune.core.errors import InputError, unknown
from bottune.games.buckshot.options import held, legal_actions
from bottune.games.buckshot.position import turn
from bottune.games.buckshot.rules import effect_of
from bottune.games.buckshot.terms import (
    ADRENALINE,
    DEALER,
    ITEMS,
    MOST_ITEMS,
    PLAYER,
    SAW,
    SHOOT_RIVAL,
    SHOOT_SELF,
    STEAL,
    spelt_item,
)

LONGEST_LINE = 500
SHELL_WORDS = {"live": 1, "lives": 1, "l": 1, "blank": 0, "blanks": 0, "b": 0}
MEDICINE_WORDS = {"good": 1, "worked": 1, "healed": 1, "+2": 1, "bad": 0, "failed": 0, "-1": 0}
NOTHING = (["none"], ["nothing"], ["no", "items"], ["0"])
FILLERS = {"the", "a", "an", "and", "at", "with", "is", "was", "it", "use", "uses", "used", "i"}
FILLERS |= {"he", "shell", "shells", "round", "rounds", "th", "nd", "rd", "st"}
SHOOT_WORDS = ("shoot", "shoots", "shot", "fire", "s")
STEAL_WORDS = ("steal", "steals", "stole")
TARGETS = dict.fromkeys(("player", "me", "myself", "you"), PLAYER)
TARGETS |= dict.fromkeys(("dealer", "him", "himself", "d"), DEALER)


@dataclass(frozen=True)
class Move:
    action: int
    rest: list[str]  # the words after it, which say how it turned out


def words_of(line: str) -> list[str]:
    if len(line) > LONGEST_LINE:
        raise InputError(f"that is over {LONGEST_LINE} characters; type one thing on each line")
    words = re.findall(r"(?<!\w)[+-][0-9]+|[0-9]+|[^\W\d_]+", line.lower())
    return [word for word in words if word not in FILLERS]


def numbers_in(words: list[str]) -> list[int]:
    return [int(word) for word in words if word[-1] in "0123456789"]


def read_shells(words: list[str]) -> tuple[int, int]:
    """The live and blank counts: `3 2`, `3 live 2 blank`, or the same with the blanks first."""
    numbers = numbers_in(words)
    kinds = [SHELL_WORDS.get(word) for word in words if not numbers_in([word])]
    if len(numbers) != 2 or kinds not in ([], [1, 0], [0, 1]):
        raise InputError("give both counts, as in `3 live 2 blank` or just `3 2`")
    return (numbers[1], numbers[0]) if kinds == [0, 1] else (numbers[0], numbers[1])


def take_item(words: list[str]) -> tuple[int, list[str]]:
    """The item that the first word or two spell, and the words left."""
    for length in (2, 1):
        if (item := spelt_item(" ".join(words[:length]))) is not None:
            return item, words[length:]
    raise unknown("item", words[0], ITEMS)


def read_items(words: list[str]) -> list[int]:
    """A list such as `saw, 2 beers, magnifying glass`."""
    items: list[int] = []
    while words and words not in NOTHING:
        copies = 1
        if len(words) > 1 and words[0].isdecimal():
            copies, words = int(words[0]), words[1:]
        item, words = take_item(words)
        if len(items) + copies > MOST_ITEMS:
            raise InputError(f"that is over {MOST_ITEMS} items; nobody holds more")
        items += [item] * copies
    return items


def _read_shot(words: list[str], side: int) -> Move:
    targets = TARGETS | {"self": side, "s": side}
    if not words or words[0] not in targets:
        raise InputError(f"say at whom: `shoot {SIDES[1 - side]}` or `shoot self`")
    return Move(SHOOT_SELF if targets[words[0]] == side else SHOOT_RIVAL, words[1:])


def read_move(words: list[str], side: int) -> Move:
    """An action of `side`, who may be named first."""
    if len(words) > 1 and words[0] in SIDES and words[1] not in SHELL_WORDS:
        if words[0] != SIDES[side]:
            raise InputError(f"it is the {SIDES[side]}'s turn; type that move first")
        words = words[1:]
    if not words:
        raise InputError("type a move, or `help`")
    if words[0] in SHOOT_WORDS:
        return _read_shot(words[1:], side)
    if words[0] in ("self", *TARGETS):
        return _read_shot(words, side)
    stealing = False
    while words and (words[0] in STEAL_WORDS or spelt_item(words[0]) == ADRENALINE):
        stealing, words = True, words[1:]
    if not words:
        raise InputError("say what adrenaline takes, as in `steal beer`; it cannot take adrenaline")
    try:
        item, rest = take_item(words)
    except InputError:
        raise unknown(
            "move", words[0], ("shoot", "steal", "undo", "help", "quit", *ITEMS)
        ) from None
    return Move(item + STEAL * stealing, rest)


def check_legal(load: Record, position: int, action: int) -> None:
    """Say why, if the rules forbid an action."""
    if legal_actions(load, position) >> action & 1:
        return
    side, item = turn(position), effect_of(action)
    needs = [(side, item)] if action < STEAL else [(side, ADRENALINE), (1 - side, item)]
    for owner, needed in needs:
        if not held(load, position, owner) >> needed & 1:
            raise InputError(f"the {SIDES[owner]} has no {ITEMS[needed]}; see the items listed")
    if item == SAW:
        raise InputError("the gun is already sawed; shoot before sawing again")
    raise InputError("handcuffs were already used this turn; wait until the turn has passed")
