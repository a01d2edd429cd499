import gzip
import json
from pathlib import Path

import pytest

from bottune.core.errors import InputError, Mismatch
from bottune.games.gunslinger.recording import verify

RECORDED = Path(__file__).parent / "recorded/games.jsonl.gz"
LINES = gzip.decompress(RECORDED.read_bytes()).decode().splitlines()


@pytest.fixture
def check(tmp_path):
    def run(content):
        path = tmp_path / "games.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return verify(path)

    return run


def test_all_games_of_the_original_engine_match():
    assert verify(RECORDED) == (300, 4645)


@pytest.mark.parametrize(
    ("place", "value", "error", "words"),
    [
        (("rounds", 1, "alive", 1), 1, Mismatch, "round 2: 'alive' of seat 1 is 1, but .* 0"),
        (("rounds", 1, "shots", 4), 8, Mismatch, "round 2: the shot of seat 4 is 8, but .* -1"),
        (("scores", 3), 99, Mismatch, "the score of seat 3 is 99"),
        (("rounds", slice(-1, None)), [], Mismatch, "after 9 rounds without a death"),
        (("rounds", slice(99, None)), [{}], Mismatch, "ended a round earlier"),
        (("enemies", 0, 0), 0, Mismatch, "seat 0 has enemies"),
        (("rounds", 0, "aimed"), [1], InputError, "round 1: 'aimed' must hold"),
        (("rounds", 0, "aimed", 0), 2**70, InputError, "round 1: 'aimed' must hold"),
        (("friends", 0), "none", InputError, "'friends' must hold"),
        (("n",), 10**9, InputError, "use 2 to 20"),
        (("n",), "8", InputError, "'n' is missing or is no int"),
    ],
)
def test_the_first_fault_is_named(check, place, value, error, words):
    part = game = json.loads(LINES[2])
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    with pytest.raises(error, match=f"line 2: .*{words}"):
        check(f"{LINES[0]}\n{json.dumps(game)}\n")


def test_files_read_the_same_however_they_were_saved(check):
    text, games = "\n".join(LINES[:2]), [json.loads(line) for line in LINES[:2]]
    for content in (
        "\ufeff" + text.replace("\n", "\r\n\r\n"),
        text.encode("utf-16"),
        text.replace('"rounds"', '"Rounds"'),
        json.dumps(games),
        json.dumps(games, indent=2),
    ):
        assert check(content) == (2, 20)
    assert check(json.dumps(games[0], indent=2)) == (1, 10)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("\n", "holds no games"),
        ("[]", "holds no games"),
        ("7", "is this a recording"),
        (f"{LINES[0]}\n{LINES[1][:50]}", "line 2: not valid JSON"),
        (RECORDED.read_bytes()[:999], "cut off or damaged"),
        (gzip.compress(b" " * (65 << 20), 1), "unpacks to over 64 MB"),
    ],
    ids=["blank", "empty list", "number", "cut line", "cut gzip", "huge"],
)
def test_unusable_files_are_explained(check, content, words):
    with pytest.raises(InputError, match=words):
        check(content)
