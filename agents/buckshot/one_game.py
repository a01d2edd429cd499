"""One game, move by move, to read or to play."""

from collections.abc import Callable

import numpy as np

from bottune.agents.buckshot.advisor import phrases
from bottune.agents.buckshot.advisor.terminal import ask
from bottune.agents.buckshot.advisor.words import board, command, narrate, ranked
from bottune.agents.buckshot.policies import model_for, new_memories
from bottune.agents.buckshot.recording import Recording
from bottune.agents.buckshot.score import SPACE
from bottune.agents.buckshot.solver import Solver, Step
from bottune.core.arrays import Record
from bottune.core.errors import InputError
from bottune.core.files import check_writable, write_file
from bottune.core.game import GameSetup, Played, Player
from bottune.games.buckshot.match import act, deal, new_games, policy_rng
from bottune.games.buckshot.options import legal_actions
from bottune.games.buckshot.position import is_over, lives, turn, view_of
from bottune.games.buckshot.terms import DEALERS, PLAYER, actions_in

# Takes the game's state and gives an action, or None to leave the table.
Chooser = Callable[[Record], int | None]

MENU_COLUMNS = 3
HELP = """\
Type a move or its number; `hint` ranks the moves and `quit` leaves.
  cigarettes  +1 life                   beer        ejects the chambered shell
  glass       shows the chamber         medicine    even odds of +2 lives or -1
  saw         doubles the next shot     inverter    flips the chambered shell
  handcuffs   the rival misses a turn   adrenaline  steals an item and uses it
  phone       shows a later shell       A blank fired at yourself keeps the turn."""


def bot(player: Player, depth: int) -> Chooser:
    weights, memory = player.agent.space.pack(player.params), new_memories(depth)[0]

    def choose(state: Record) -> int:
        view = view_of(state.position, turn(state.position))
        return player.agent.policy(state.load, view, depth, weights, policy_rng(state), memory)

    return choose


class Person:
    """Chooses by asking at the terminal. `adviser` gives the hints."""

    def __init__(self, adviser: Player, dealer: int, depth: int, hints: bool) -> None:
        weights = SPACE.pack(adviser.params)
        self._solver = Solver(weights, model_for(weights, dealer))
        self._depth, self._hints = depth, hints

    def __call__(self, state: Record) -> int | None:
        load, view = state.load, view_of(state.position, PLAYER)
        menu = {str(n): action for n, action in enumerate(actions_in(legal_actions(load, view)), 1)}
        print(f"\n{board(load, view)}")
        if self._hints:
            self._hint(load, view)
        cells = [f"{number:>3}) {command(action):<20}" for number, action in menu.items()]
        for first in range(0, len(cells), MENU_COLUMNS):
            print("".join(cells[first : first + MENU_COLUMNS]).rstrip())
        while (line := ask("Your move> ")) is not None:
            if line.lower() in ("help", "h", "?"):
                print(HELP)
            elif line.lower() in ("hint", "hints"):
                self._hint(load, view)
            else:
                try:
                    return (
                        menu[line] if line in menu else _typed_action(load, view, line, len(menu))
                    )
                except InputError as error:
                    print(f"Not taken: {error}")
        return None

    def _hint(self, load: Record, view: int) -> None:
        print(ranked(self._solver.solve(load, view, self._depth)))


def _typed_action(load: Record, view: int, line: str, choices: int) -> int:
    words = phrases.words_of(line)
    if phrases.numbers_in(words):
        raise InputError(f"give one number from 1 to {choices}, or a move's name")
    move = phrases.read_move(words, PLAYER)
    if move.rest:
        raise InputError(f"type just `{command(move.action)}`, and one move on each line")
    phrases.check_legal(load, view, move.action)
    return move.action


def _play_out(
    state: Record,
    sides: tuple[Chooser, Chooser],
    tell: Callable[[str], None],
    secrets: bool,
    recording: Recording,
) -> None:
    while deal(state):
        recording.add_load(state.load, state.position)
        tell(f"\nStage {state.won + 1} of {state.stages}, load {state.loads}")
        if secrets:  # a person is shown the table before every move
            tell(board(state.load, state.position))
        while not is_over(position := state.position):
            action = sides[turn(position)](state)
            if action is None:
                return
            step = Step(position, action, act(state, action), 1.0)
            recording.add_step(state.load, step)
            tell(narrate(state.load, step, secrets))


def play_one(setup: GameSetup) -> Played:
    assert setup.away is not None
    if setup.replay:
        check_writable(setup.replay)
    depth, stages = setup.options["depth"], setup.options["stages"]
    dealer = DEALERS.index(setup.away.agent.name)
    state = new_games(np.array([setup.seed]), stages, dealer).view(np.recarray)[0]
    story: list[str] = []
    recording, rival = Recording(), bot(setup.away, depth)
    if setup.interactive:
        print(f"You face the {DEALERS[dealer]} dealer, seed {setup.seed}. Type `help` for help.")
        person = Person(setup.home, dealer, depth, setup.hints)
        _play_out(state, (person, rival), print, False, recording)
    else:
        _play_out(state, (bot(setup.home, depth), rival), story.append, True, recording)
    if setup.replay:
        write_file(setup.replay, recording.dumps())
    won, lost = int(state.won), int(lives(state.position, PLAYER) == 0)
    ending = "The dealer wins." if lost else "The player wins." if won == stages else "Unfinished."
    return Played([won, lost], "\n".join([*story, "", ending]).removeprefix("\n"))
