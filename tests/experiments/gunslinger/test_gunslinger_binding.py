import json

import numpy as np
import pytest
from matplotlib.figure import Figure

from bottune.agents.gunslinger.game import GAME
from bottune.core.game import GameSetup, Player

START = Player(GAME.agents["weighted"], GAME.agents["weighted"].space.start)
POOL = Player(GAME.agents["pool"], {})


@pytest.mark.parametrize(
    "options", [{}, {"players": 2, "friends": 1, "enemies": 0}, {"spread": 19}]
)
def test_a_single_game_is_the_batch_game_and_its_replay_verifies(options, tmp_path):
    options, seeds, replay = GAME.options.check(options), np.arange(20), tmp_path / "game.jsonl"
    results = GAME.play(options, START.side(20), POOL.side(20), seeds, seeds * 0)
    for seed in seeds:
        ours, *rivals = GAME.play_one(GameSetup(options, START, POOL, seed, replay)).scores
        assert results.scores[seed] == ours
        assert results.wins[seed] == (0.5 if ours == max(rivals) else ours > max(rivals))
        assert json.loads(replay.read_text())["scores"] == [ours, *rivals]
        assert GAME.verify(replay).startswith("1 game and")


def test_the_story_tells_lists_shots_deaths_and_scores():
    lines = GAME.play_one(GameSetup(GAME.options.start, START, POOL, 3)).story.splitlines()
    assert " 1  dumb          friends 2, 8; enemies 5, 7" in lines
    assert "Round 2        0>1  5>0  6>0  7>1  8>0   killed: 0, 1" in lines
    assert "Rounds 3-12    nobody fires" in lines
    assert " 5  published     alive  5 points" in lines


def test_the_picture_has_a_bar_for_each_weight():
    figure, tuned = Figure(), Player(START.agent, START.params | {"enemy": 17.0})
    assert GAME.draw(figure, GAME.options.start, START, tuned)
    widths = [bar.get_width() for bar in figure.axes[0].patches]
    assert widths == pytest.approx([*START.params.values(), *tuned.params.values()])
    assert GAME.draw(Figure(), GAME.options.start, POOL, POOL) is None
