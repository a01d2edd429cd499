import json

import pytest

from bottune.core.errors import InputError
from bottune.core.weights import WeightFile, WeightSet, read_weight_file

SETS = [
    WeightSet({"players": p, "size": s}, {"x": 0.1 + s}) for p, s in [(2, 32), (2, 56), (4, 64)]
]
WEIGHTS = WeightFile("halite", "cnn", 1, SETS)
TEXT = WEIGHTS.dumps()


@pytest.mark.parametrize(("players", "size", "place"), [(2, 40, 0), (2, 64, 1), (4, 32, 2)])
def test_the_nearest_set_goes_by_the_first_option_first(players, size, place):
    assert WEIGHTS.nearest({"players": players, "size": size}) is SETS[place]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        ("\n\n" + TEXT).replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace('"format"', '"Format"').replace('"params"', '"PARAMS"').encode(),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(saved, tmp_path):
    (tmp_path / "w.json").write_bytes(saved)
    assert read_weight_file(tmp_path / "w.json") == WEIGHTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT[:60], "line 5: not valid JSON"),
        ("[1]", "not a weight file"),
        ("[" * 100_000, "too deep"),
        (TEXT.replace('"format": 1', '"format": 2'), "upgrade bottune"),
        (TEXT.replace('"params"', '"parms"'), "did you mean 'params'"),
        (TEXT.replace('"x": 32.1', '"x": 1, "x": 2'), "'x' is given twice"),
        (json.dumps(json.loads(TEXT) | {"sets": []}), "'sets' is empty"),
        (" " * (17 << 20), "limit of 16 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_the_cause(text, message, tmp_path):
    (tmp_path / "w.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_weight_file(tmp_path / "w.json")


@pytest.mark.parametrize("spelling", [{"Players ": 9}, {"players": "9"}, {"PLAYERS": " 9.0"}])
def test_options_match_however_they_are_spelt(spelling):
    sets = [WeightSet({"players": 6}, {"x": 6}), WeightSet(spelling, {"x": 9})]
    weights = WeightFile("game", "agent", 1, sets)
    assert weights.nearest({"players": 8}).params == {"x": 9}
    assert weights.same_options({"players": 9}) == sets[1:]


def test_options_that_cannot_choose_a_set_are_named():
    options = [{"Players": "6", "mode": "duel"}, {"player": 9}, {"players": "nine"}]
    weights = WeightFile("game", "agent", 1, [WeightSet(each, {}) for each in options])
    assert weights.stray_options({"players": 8, "mode": "story"}) == ["player=9", "players=nine"]


def test_a_file_that_another_program_wrote_back_is_read(tmp_path):
    path = tmp_path / "w.json"
    path.write_text(
        '{"format": "1", "notes": "mine", "task": "a", "agent": "b", "agent_version": 2.0,'
        ' "sets": [{"params": {"x": 1}, "date": "May"}]}'
    )
    assert read_weight_file(path) == WeightFile("a", "b", 2, [WeightSet({}, {"x": 1})])
    path.write_text(path.read_text().replace('"date": "May"', '"option": {}'))
    with pytest.raises(InputError, match="did you mean 'options'"):
        read_weight_file(path)
