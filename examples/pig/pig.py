"""The dice game Pig. Roll as long as you dare: a 1 loses the turn's points. First to 100 wins."""

import random
from typing import Any

GOAL = 100
OPPONENTS = {
    "steady": {"hold": 20, "chase": 0.0, "sprint": 100},
    "timid": {"hold": 10, "chase": 0.0, "sprint": 100},
}


def holds(params: dict[str, Any], turn: int, own: int, rival: int) -> bool:
    if own + turn >= GOAL:
        return True
    if max(own, rival) >= params["sprint"]:
        return False
    return turn > 0 and turn >= params["hold"] + params["chase"] * (rival - own)


def play(params: dict[str, Any], seed: int, seat: int, lineup: list[Any]) -> str:
    """One game, as `seat` sees it. Each seat holds an opponent's name, or values of the bot."""
    players = [OPPONENTS[each] if isinstance(each, str) else each for each in lineup]
    banks = [0, 0]
    for number in range(10_000):
        mover, turn = number % 2, 0
        die = random.Random(seed * 10_000 + number)  # so that compared bots meet the same luck
        while not holds(players[mover], turn, banks[mover], banks[1 - mover]):
            roll = die.randint(1, 6)
            turn = 0 if roll == 1 else turn + roll
            if roll == 1:
                break
        banks[mover] += turn
        if banks[mover] >= GOAL:
            return "W" if mover == seat else "L"
    return "D"
