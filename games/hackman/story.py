"""A recorded game as text: a line for each round, and the board now and then."""

from collections.abc import Iterator

from bottune.games.hackman.maze import PLAN
from bottune.games.hackman.recording import Json

BOARD_EVERY = 25  # rounds
LEGEND = "0 and 1 are the players (& together), C a snippet, W a weapon, E a bug."


def draw_board(state: Json) -> str:
    squares = [[{"#": "#", ".": "."}.get(square, " ") for square in row] for row in PLAN]
    first, second = (player["pos"] for player in state["players"])
    layers = {
        "C": state["snippets"],
        "W": state["weapons"],
        "E": [bug["pos"] for bug in state["bugs"]],
        "0": [first],
        "1": [second],
        "&": [first] if first == second else [],
    }
    for symbol, points in layers.items():
        for x, y in points:
            squares[y][x] = symbol
    return "\n" + "".join("    " + " ".join(row) + "\n" for row in squares)


def _events(before: Json, played: Json) -> Iterator[str]:
    after = played["state"]
    for seat, player in enumerate(after["players"]):
        for key, item in (("snippets", "a snippet"), ("weapons", "a weapon")):
            if player["pos"] in before[key] and played["contested"] in (None, seat):
                verb = "takes" if played["contested"] is None else "wins the toss for"
                yield f"{seat} {verb} {item}"
    survivors = {bug["id"] for bug in after["bugs"]}
    for bug, move in zip(before["bugs"], played["bug_moves"], strict=True):
        if bug["id"] not in survivors:
            paths = [
                (a["pos"], b["pos"])
                for a, b in zip(before["players"], after["players"], strict=True)
            ]
            swapped = [seat for seat in range(2) if paths[seat] == (move["to"], bug["pos"])]
            for seat in swapped or [seat for seat in range(2) if paths[seat][1] == move["to"]]:
                yield f"a bug hits {seat}"
    for seat, player in enumerate(after["players"]):
        if player["paralyzed"]:
            yield f"{1 - seat} strikes {seat}, scattering 4 snippets"
        if not player["alive"]:
            yield f"{seat} dies"
    for key, thing in (("new_bugs", "bug"), ("new_snippets", "snippet"), ("new_weapons", "weapon")):
        if played[key]:
            yield f"new {thing}"


def _line(before: Json, played: Json) -> str:
    columns = [
        f"{move:<5} {player['snippets']:>2}{'W' if player['weapon'] else ' '}"
        for move, player in zip(played["moves"], played["state"]["players"], strict=True)
    ]
    events = "; ".join(_events(before, played))
    return f"{played['round']:>5}  {columns[0]}  {columns[1]}  {events}".rstrip()


def tell_story(game: Json) -> str:
    names, result, state = game["bots"], game["result"], game["initial"]
    lines = [
        f"Player 0 is {names[0]}, player 1 is {names[1]}. {LEGEND}",
        draw_board(state),
        "round  player 0   player 1   (move, snippets held, W if armed)",
    ]
    for played in game["rounds"]:
        lines.append(_line(state, played))
        state = played["state"]
        if played["round"] % BOARD_EVERY == 0 or played["round"] == result["rounds"]:
            lines.append(draw_board(state))
    won = result["winner"]
    verdict = "A draw" if won is None else f"Player {won} ({names[won]}) wins"
    first, second = (player["snippets"] for player in state["players"])
    lines.append(f"{verdict} in round {result['rounds']}, with snippets {first} to {second}.")
    return "\n".join(lines)
