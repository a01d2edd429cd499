import json

import numpy as np
import pytest

from bottune.agents.battleship.blind import blind
from bottune.core.errors import InputError, Mismatch
from bottune.core.jit.kernel import kernel
from bottune.games.battleship import match, recording, rules

NO_WEIGHTS = np.zeros(0)
RIM = [cell for cell in range(100) if {cell // 10, cell % 10} & {0, 9}]


def game(seed=0, placement="uniform", policy=blind):
    return match.record(placement, policy, NO_WEIGHTS, seed)


@pytest.mark.parametrize(("placement", "share"), [("uniform", 0.294), ("human", 0.396)])
def test_fleets_are_whole_and_lie_on_the_rim_as_often_as_they_should(placement, share):
    fleet, rng = np.zeros(1, rules.FLEET)[0], np.zeros(1, match.VIEW)[0]["rng"]
    boards = np.zeros((30_000, 100), int)
    for board in boards:
        rules.draw_fleet(fleet, rules.PLACEMENTS.index(placement), rng)
        board[:] = fleet["ship_at"]
    for ship, length in enumerate(rules.LENGTHS):
        assert ((boards == ship).sum(axis=1) == length).all()
    # Redrawing only the ship that overlaps gives 0.279 on uniform fleets.
    assert (boards[:, RIM] >= 0).sum() / (boards >= 0).sum() == pytest.approx(share, abs=0.004)


def test_a_ship_sinks_at_its_last_cell_and_wasted_shots_miss():
    fleet = np.zeros(1, rules.FLEET)[0]
    rules.clear(fleet)
    assert rules.launch(fleet, 4, 19, 8)  # the destroyer, on I10 and J10
    answers = [rules.fire(fleet, cell) for cell in (89, 89, -1, 100, 88, 99, 99)]
    assert answers == [rules.HIT, *[rules.MISS] * 4, 4, rules.MISS]
    assert fleet["afloat"] == 0


@kernel
def stubborn(view, weights):
    return 0


def test_a_policy_that_repeats_itself_is_stopped():
    assert len(game(policy=stubborn)[1]) == rules.MAX_SHOTS


def test_a_view_holds_only_the_last_answer_and_the_players_own_things():
    assert set(match.VIEW.names) == {"shots", "cell", "answer", "rng", "notes"}


def recorded():
    return json.loads(recording.dumps(*game()))


def test_a_recording_verifies_in_any_letter_case(tmp_path):
    line = recording.dumps(*game())
    (tmp_path / "games").write_text(f"{line.upper()}\r\n{line.lower()}")
    assert recording.verify(tmp_path / "games") == (2, 2 * len(game()[1]))


@pytest.mark.parametrize(
    ("place", "value", "error", "words"),
    [
        (("shots", -1, 1), "hit", Mismatch, "is 'hit', but the rules give 'sunk "),
        (("shots", slice(-1, None)), [], Mismatch, "with 1 afloat"),
        (("shots", slice(999, None)), [["A1", "miss"]], Mismatch, "sank a shot earlier"),
        (("scores",), [17], Mismatch, r"the scores are \[17\]"),
        (("fleet", "destroyer"), ["A10", "B1"], Mismatch, "2 cells in a line"),
        (("fleet", "destroyer"), [], Mismatch, "2 cells in a line"),
        (("fleet", "submarine"), None, Mismatch, "submarine overlaps"),
        (("fleet", "raft"), ["A1"], Mismatch, "has 6 ships"),
        (("shots", 0, 0), "K1", InputError, "use A1 to J10"),
        (("shots", 0), 5, InputError, "shot 1 is not a cell and an answer"),
    ],
)
def test_the_first_fault_is_named(place, value, error, words):
    part = whole = recorded()
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = whole["fleet"]["cruiser"] if value is None else value
    with pytest.raises(error, match=words):
        recording.replay(whole)
