"""The conversation behind `bottune advise`."""

from collections.abc import Callable

from bottune.agents.buckshot.advisor.phrases import words_of
from bottune.agents.buckshot.advisor.terminal import ask
from bottune.agents.buckshot.advisor.tracker import NewStage, Playing, State
from bottune.agents.buckshot.advisor.words import board, ranked
from bottune.agents.buckshot.solver import Solution
from bottune.core.arrays import Record
from bottune.core.errors import InputError
from bottune.games.buckshot.position import turn
from bottune.games.buckshot.terms import PLAYER

GREETING = "Type what happens in your game. `help` shows how, `undo` takes a line back."
HELP = """\
  Lives    3                       or, under way: 4 2 3 (at the start, yours, the dealer's)
  Shells   3 live 2 blank          or just: 3 2
  Items    saw, 2 beers, phone     the new ones, in the order drawn; or: none
  Moves    shoot dealer live       shoot self blank       shoot me live (the dealer's move)
           glass live              phone 3 blank          (his: just `glass` or `phone`)
           beer blank              medicine good          medicine bad
           saw                     handcuffs              cigarettes       inverter
           steal beer live         steal nothing          (adrenaline)
  Always   undo    show    new (stage)    help    quit
Report a shell as it came out, even after an inverter. Shell 1 is in the chamber."""


class Advisor:
    def __init__(self, dealer: int, think: Callable[[Record, int], Solution]) -> None:
        self._dealer, self._think = dealer, think
        self._history: list[tuple[str, State]] = [("", NewStage(dealer))]

    @property
    def state(self) -> State:
        return self._history[-1][1]

    def hear(self, line: str) -> str:
        """Take a line and give the reply. One that makes no sense changes nothing."""
        try:
            return self._obey(line)
        except InputError as error:
            return f"Not taken: {error}"

    def _obey(self, line: str) -> str:
        words = words_of(line)
        if words in (["help"], ["h"]) or line == "?":
            return HELP
        if words in (["undo"], ["u"], ["back"]):
            if len(self._history) == 1:
                return "Nothing to undo."
            undone, _ = self._history.pop()
            return f"Took back `{undone or 'none'}`.{self._survey()}"
        if words in (["new"], ["new", "stage"]):
            self._history.append((line, NewStage(self._dealer)))
        elif words != ["show"]:
            self._history.append((line, self.state.hear(words)))
        return self._survey()

    def _survey(self) -> str:
        state = self.state
        if isinstance(state, NewStage) and state.news:
            return f"\n{state.news}"
        if not isinstance(state, Playing):
            return ""
        lines = ["", board(state.load, state.position)]
        if turn(state.position) == PLAYER:
            lines.append(ranked(self._think(state.load, state.position)))
        return "\n".join(lines)


def converse(advisor: Advisor) -> None:
    print(GREETING)
    while (line := ask(f"{advisor.state.prompt}> ")) is not None:
        if reply := advisor.hear(line):
            print(reply)
