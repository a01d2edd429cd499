"""A recorded game as a short table."""

from collections import Counter

from bottune.games.halite.replay import Json

EVERY = 25  # turns between rows


def tell(replay: Json) -> str:
    frames, outcome = replay["full_frames"], replay["game_statistics"]
    names = [f"seat {each['player_id']}: {each['name']}" for each in replay["players"]]
    size, last = replay["production_map"]["width"], len(frames) - 2
    lines = [
        f"Seed {replay['map_generator_seed']}: a {size}x{size} map"
        f" with {outcome['map_total_halite']:,} halite",
        "",
        "    " + "".join(f"{name:>26}" for name in names),
        "turn" + f"{'bank':>11}{'ships':>6}{'dropoffs':>9}" * len(names),
    ]
    dropoffs = Counter[int]()
    for turn in range(1, last + 1):
        frame, ships = frames[turn], frames[turn + 1]["entities"]
        dropoffs.update(each["owner_id"] for each in frame["events"] if each["type"] == "construct")
        if turn % EVERY == 0 or turn == last:
            columns = (
                f"{frame['energy'][str(seat)]:>11,}{len(ships[str(seat)]):>6}{dropoffs[seat]:>9}"
                for seat in range(len(names))
            )
            lines.append(f"{turn:>4}" + "".join(columns))
    winner = min(outcome["player_statistics"], key=lambda each: each["rank"])
    verdict = f"The winner is {names[winner['player_id']]}, with {winner['final_production']:,}."
    return "\n".join([*lines, "", verdict])
