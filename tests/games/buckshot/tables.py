"""Short ways to write positions."""

from dataclasses import replace

from bottune.agents.buckshot.advisor import phrases
from bottune.games.buckshot.events import after, possible_results
from bottune.games.buckshot.modes import MULTIPLAYER, STORY, STORY_LIVES
from bottune.games.buckshot.packed import PackedDuel
from bottune.games.buckshot.table import Event, Seat, Table
from bottune.games.buckshot.terms import UNIFORM


def duel(full, lives, gun, player="", dealer="", **more):
    hands = (tuple(hand.split()) for hand in (player, dealer))
    return Table(full, tuple(map(Seat, lives, hands)), *gun, **more)


def story(stage, lives, gun, player="", dealer="", **more):
    return duel(
        int(STORY_LIVES[stage]), lives, gun, player, dealer, mode=STORY, stage=stage, **more
    )


def multiplayer(gun, *hands, lives=(4, 4, 4, 4), **more):
    seats = tuple(map(Seat, lives, (tuple(hand.split()) for hand in hands)))
    return Table(4, seats, *gun, mode=MULTIPLAYER, **more)


def packed(table, dealer=UNIFORM):
    return PackedDuel.of(replace(table, dealer=dealer))


def event(table, line):
    move, rest = phrases.read_move(table, phrases.words_of(line, table.mode == MULTIPLAYER))
    hidden = move.is_private and not rest
    results = [""] if hidden else possible_results(table)[move]
    return Event(move, phrases.read_result(table, move, rest, results))


def played(table, *lines):
    for line in lines:
        table = after(table, event(table, line))
    return table
