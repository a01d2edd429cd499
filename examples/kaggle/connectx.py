"""An agent for Kaggle's ConnectX, and one game of it in kaggle-environments."""

import random
from itertools import product
from typing import Any

from kaggle_environments import make

WAYS = [(0, 1), (1, 0), (1, 1), (1, -1)]
WINDOWS = [range(first, first + 4) for first in range(-3, 1)]  # each line of four through a cell


def agent(params: dict[str, float]) -> Any:
    def act(observation: Any, config: Any) -> int:
        cells = {divmod(at, config.columns): mark for at, mark in enumerate(observation.board)}

        def worth(column: int) -> float:
            row = max(row for row in range(config.rows) if not cells[row, column])
            total = -params["centre"] * abs(column - config.columns // 2)
            for (down, right), steps in product(WAYS, WINDOWS):
                line = [cells.get((row + n * down, column + n * right)) for n in steps]
                if None not in line and len(marks := set(line) - {0}) == 1:
                    side = "build" if observation.mark in marks else "block"
                    total += params[side] * params["urgency"] ** (3 - line.count(0))
            return total + random.random() / 10

        return max((column for column in range(config.columns) if not cells[0, column]), key=worth)

    return act


def play(params: Any, seed: int, seat: int, opponent: str | None, opponent_params: Any) -> float:
    random.seed(seed)  # Kaggle's own agents draw from it too
    agents = [agent(params), opponent or agent(opponent_params)]
    last_step = make("connectx", debug=True).run(agents[::-1] if seat else agents)[-1]
    return (last_step[seat].reward + 1) / 2
