"""What the tracker asks, with the answers that the game allows, ready to be shown as buttons."""

from dataclasses import dataclass
from typing import Literal

from bottune.agents.buckshot.advisor.knowledge import Knowledge
from bottune.agents.buckshot.advisor.phrases import title
from bottune.agents.buckshot.advisor.progress import Progress
from bottune.agents.buckshot.advisor.words import command, listed
from bottune.games.buckshot import match as duel
from bottune.games.buckshot.events import possible_results
from bottune.games.buckshot.modes import MULTIPLAYER, STAGES_IN_A_ROUND, STORY, STORY_DRAWS
from bottune.games.buckshot.multiplayer import match as multi
from bottune.games.buckshot.multiplayer.position import FEWEST_SEATS
from bottune.games.buckshot.table import Move, Table
from bottune.games.buckshot.terms import MOST_ITEMS, MOST_LIVES, MOST_SHELLS


@dataclass(frozen=True)
class Offer:
    """An answer. A move that can turn out in several ways has `results` in place of a line."""

    label: str
    line: str = ""
    results: tuple["Offer", ...] = ()
    move: Move | None = None
    odds: float | None = None  # that the dealer makes this move; 0 if his script rules it out


@dataclass(frozen=True)
class Question:
    """For "items", an answer is `fewest` to `most` of the offers' lines, joined by spaces."""

    kind: Literal["lives", "stage", "opener", "shells", "items", "move", "double"]
    prompt: str
    offers: tuple[Offer, ...]
    seat: int | None = None  # that draws or moves
    fewest: int = 1
    most: int = 1


def _plain(answers: list[object]) -> tuple[Offer, ...]:
    return tuple(Offer(str(answer), str(answer)) for answer in answers)


def lives_question(progress: Progress) -> Question:
    if progress.mode == STORY:
        stages = _plain([*range(1, STAGES_IN_A_ROUND + 1)])
        return Question("stage", f"Stage of the story (1 to {STAGES_IN_A_ROUND})", stages)
    low, high, part = duel.FEWEST_LIVES, MOST_LIVES, "stage"
    if progress.mode == MULTIPLAYER:
        (low, high), part = multi.LIVES_RANGE[progress.players - FEWEST_SEATS], "round"
    prompt = f"Lives at the start of the {part} ({low} to {high})"
    return Question("lives", prompt, _plain([*range(low, high + 1)]))


def opener_question(table: Table) -> Question:
    seats = _plain([table.names[seat] for seat in table.living])
    return Question("opener", "Who moves first (you are A, and B is clockwise of you)", seats)


def shells_question(table: Table) -> Question:
    prompt = "Shells loaded (live, blank)"
    if table.mode == STORY:
        loads = [duel.story_load(table.stage, table.load + 1)]
        prompt = "Shells loaded (live, blank; Enter for {} {})".format(*loads[0])
    elif table.mode == MULTIPLAYER:
        size = len(table.seats) - FEWEST_SEATS
        loads = sorted(set(map(tuple, multi.DECKS[size, : multi.DECK_SIZES[size]].tolist())))
    else:
        totals = range(duel.FEWEST_SHELLS, MOST_SHELLS + 1)
        loads = [(total // 2, total - total // 2) for total in totals]
    offers = (Offer(f"{live} live, {blank} blank", f"{live} {blank}") for live, blank in loads)
    return Question("shells", prompt, tuple(offers))


def items_question(table: Table, seat: int) -> Question:
    """Every kind is offered, since the real game's limits on each are second-hand and drift."""
    kept = table.seats[seat].items
    low, high = duel.FEWEST_DRAWS, duel.MOST_DRAWS
    if table.mode == STORY:
        low = high = STORY_DRAWS[table.stage]
    elif table.mode == MULTIPLAYER:
        low, high = multi.DRAWS_RANGE[len(table.seats) - FEWEST_SEATS]
    room = MOST_ITEMS - len(kept)
    prompt = f"Items {title(table, seat) if seat else 'you'} drew"
    prompt += f", besides {listed(kept)}" if kept else ""
    kinds = _plain([*table.dealt_items])
    return Question("items", prompt, kinds, seat, min(int(low), room), min(int(high), room))


def results_seen(table: Table) -> dict[Move, list[str]]:
    """Every move that can be reported, with what the user may see of it."""
    results = {
        move: [""] if move.is_private and move.seat else seen
        for move, seen in possible_results(table).items()
    }
    if "adrenaline" in table.seats[table.turn].items:
        results[Move(table.turn, "adrenaline")] = [""]
    return results


def offers_at(knowledge: Knowledge) -> tuple[Offer, ...]:
    """The dealer's likeliest moves come first. The others remain, in case of an earlier slip."""
    table, expected, offers = knowledge.table, knowledge.dealer_odds(), []
    for move, results in results_seen(table).items():
        label, odds = command(table, move), expected.get(move, 0.0) if expected else None
        ways = tuple(Offer(result, f"{label} {result}".strip()) for result in results)
        single = len(ways) == 1
        offers.append(
            Offer(label, ways[0].line if single else "", () if single else ways, move, odds)
        )
    return tuple(sorted(offers, key=lambda offer: -(offer.odds or 0.0)))
