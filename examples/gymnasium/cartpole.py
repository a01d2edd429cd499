"""A linear policy for Gymnasium's CartPole, trained by evolution strategies on processes.

pip install gymnasium && python cartpole.py
"""

from typing import Any

import gymnasium
import numpy as np

from bottune.optimize import Array, Space, tune


def play(params: dict[str, Any], seed: int) -> float:
    """One episode. The policy has a row of weights for each action, and takes the highest."""
    env = gymnasium.make("CartPole-v1")
    observation, _ = env.reset(seed=seed)
    total, is_over = 0.0, False
    while not is_over:
        action = int(np.argmax(params["policy"] @ observation))
        observation, reward, has_fallen, is_out_of_time, _ = env.step(action)
        total += float(reward)
        is_over = has_fallen or is_out_of_time
    return total


if __name__ == "__main__":
    space = Space(policy=Array(np.zeros((2, 4)), low=-1, high=1))
    result = tune(play, space, games=600, optimizer="es", backend="processes", progress=True)
    print(f"{result.verdict}: the pole stands {result.gain:.0f} steps longer")
    print(result.params["policy"].round(2))
