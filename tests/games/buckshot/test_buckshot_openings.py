import json

import pytest

from bottune.core.errors import InputError
from bottune.games.buckshot.openings import Opening, read_openings
from bottune.games.buckshot.terms import ADRENALINE, GLASS, MEDICINE, SAW

GOOD = {"max_lives": 3, "player_lives": 2, "dealer_lives": 3, "live": 1, "blank": 2}
LINE = json.dumps(GOOD)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "p.json").write_bytes(text.encode())
        return [entry.opening for entry in read_openings(tmp_path / "p.json")]

    return read


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (json.dumps(GOOD, indent=2), 1),
        (f"\ufeff{LINE.upper()}\r\n\r\n{LINE}\r\n", 2),
        (f'{{"id": 7, "Position": {LINE}}}', 1),
        (f"[\n{LINE},\n{LINE}\n]", 2),
        (json.dumps(GOOD | {"live": "1", "blank": 2.0, "dealer_items": None}), 1),
    ],
)
def test_files_read_as_people_save_them(read, text, count):
    assert read(text) == [Opening(3, 2, 3, 1, 2, [], [])] * count


def test_common_spellings_are_accepted(read):
    spelt = ["magnifying glass", "Adrenalin", "Hand-Saw", " EXPIRED_MEDICINE", "pills"]
    [opening] = read(json.dumps(GOOD | {"player_items": spelt}))
    assert opening.player_items == [GLASS, ADRENALINE, SAW, MEDICINE, MEDICINE]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"live": 5, "blank": 4}, r"live \+ blank is 9"),
        ({"live": 0, "blank": 0}, r"live \+ blank is 0"),
        ({"blank": -1}, "blank is -1"),
        ({"max_lives": 5}, "max_lives is 5"),
        ({"player_lives": 4}, "player_lives is 4; use 1 to 3"),
        ({"dealer_lives": 0}, "dealer_lives is 0"),
        ({"live": 1.5}, "live is 1.5"),
        ({"live": True}, "live is true"),
        ({"live": float("nan")}, "live is NaN"),
        ({"dealer_items": ["beer"] * 9}, "dealer_items has 9 items"),
        ({"player_items": ["jammer"]}, "player_items: unknown item 'jammer'"),
        ({"player_items": "beer"}, "player_items is .beer.; give a list"),
        ({"player_item": []}, "did you mean 'player_items'"),
    ],
)
def test_an_impossible_position_is_refused_by_line_and_field(read, change, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read(f"{LINE}\n{json.dumps(GOOD | change)}")


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no position"), ("3", "no position"), ("{}", "lacks"), (f"{LINE}\n{{", "line 2")],
)
def test_other_files_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
