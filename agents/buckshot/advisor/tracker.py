"""A real game as the player reports it. Each report gives a new state, so undoing is free."""

from dataclasses import dataclass, replace
from typing import TypeAlias

from bottune.agents.buckshot.advisor import phrases
from bottune.agents.buckshot.advisor.words import SIDES, command, items_of, listed, result
from bottune.agents.buckshot.solver import Step
from bottune.core.arrays import Record
from bottune.core.errors import InputError
from bottune.games.buckshot.openings import Opening
from bottune.games.buckshot.options import held
from bottune.games.buckshot.position import is_over, live_chance, lives, shells, turn
from bottune.games.buckshot.rules import after, effect_of, outcomes, pay, spend
from bottune.games.buckshot.terms import (
    ADRENALINE,
    DEALER,
    GLASS,
    MEDICINE,
    MOST_ITEMS,
    MOST_LIVES,
    PHONE,
    PLAYER,
    spelt_item,
)


@dataclass(frozen=True)
class NewStage:
    dealer: int
    news: str = ""  # how the last stage ended

    prompt = "Lives at the start of the stage (2 to 4)"

    def hear(self, words: list[str]) -> "State":
        numbers = phrases.numbers_in(words)
        if len(numbers) not in (1, 3) or not 1 <= min(numbers) <= max(numbers) <= MOST_LIVES:
            raise InputError(
                f"give one number up to {MOST_LIVES}; or, to join a stage under way, the lives"
                " at its start, yours and the dealer's, as in `4 2 3`"
            )
        full, player, dealer = numbers * 3 if len(numbers) == 1 else numbers
        return Loading(self.dealer, Opening(full, player, dealer, live=1, blank=1))


@dataclass(frozen=True)
class Loading:
    """`opening` holds the lives and the items left over, and awaits its shells."""

    dealer: int
    opening: Opening

    prompt = "Shells loaded (live, blank)"

    def hear(self, words: list[str]) -> "State":
        live, blank = phrases.read_shells(words)
        return Drawing(self.dealer, replace(self.opening, live=live, blank=blank), PLAYER)


@dataclass(frozen=True)
class Drawing:
    dealer: int
    opening: Opening
    side: int

    @property
    def kept(self) -> list[int]:
        return list((self.opening.player_items, self.opening.dealer_items)[self.side])

    @property
    def prompt(self) -> str:
        besides = f", besides {listed(self.kept)}" if self.kept else ""
        return f"Items {('you', 'the dealer')[self.side]} drew{besides}"

    def hear(self, words: list[str]) -> "State":
        items = self.kept + phrases.read_items(words)
        if len(items) > MOST_ITEMS:
            raise InputError(
                f"that makes {len(items)} items, over {MOST_ITEMS}; list only new ones"
            )
        if self.side == PLAYER:
            return Drawing(self.dealer, replace(self.opening, player_items=items), DEALER)
        return Playing(*replace(self.opening, dealer_items=items).set_up(self.dealer))


@dataclass(frozen=True)
class Playing:
    """`position` holds only what the player has seen."""

    load: Record
    position: int

    @property
    def prompt(self) -> str:
        return ("Your move", "Dealer's move")[turn(self.position)]

    def hear(self, words: list[str]) -> "State":
        position = self._next_position(words)
        if not is_over(position):
            return Playing(self.load, position)
        dealer, player_lives, dealer_lives = (
            self.load.dealer,
            lives(position, 0),
            lives(position, 1),
        )
        if not player_lives or not dealer_lives:
            return NewStage(dealer, "You won the stage." if player_lives else "You lost the stage.")
        hands = (items_of(self.load, position, side) for side in (PLAYER, DEALER))
        return Loading(
            dealer, Opening(self.load.max_lives, player_lives, dealer_lives, 1, 1, *hands)
        )

    def _next_position(self, words: list[str]) -> int:
        side = turn(self.position)
        if words[1:] in phrases.NOTHING and (
            words[0] in phrases.STEAL_WORDS or spelt_item(words[0]) == ADRENALINE
        ):  # in the real game, adrenaline wears off
            if not held(self.load, self.position, side) >> ADRENALINE:
                raise InputError(f"the {SIDES[side]} has no adrenaline; see the items listed")
            return spend(self.load, self.position, side, ADRENALINE)
        move = phrases.read_move(words, side)
        phrases.check_legal(self.load, self.position, move.action)
        if side == DEALER and effect_of(move.action) in (GLASS, PHONE):
            if move.rest:
                raise InputError(f"only he sees that; type just `{command(move.action)}`")
            return pay(self.load, self.position, move.action)
        return after(self.load, self.position, move.action, self._outcome(move))

    def _outcome(self, move: phrases.Move) -> int:
        """The outcome that the words name. They may be left out if only one can happen."""
        effect = effect_of(move.action)
        first = 2 if effect == PHONE and shells(self.position) > 1 else 0
        every = range(first, outcomes(self.position, move.action))
        named = {each: result(Step(self.position, move.action, each, 0.0)) for each in every}
        possible = [each for each in every if len(every) == 1 or self._can_happen(effect, each)]
        if not move.rest and len(possible) == 1:
            return possible[0]
        said = _plain(move.rest, effect)
        typed = command(move.action, turn(self.position))
        for outcome, name in named.items():
            if said and sorted(name.split()) == said:
                if outcome not in possible:
                    raise InputError(
                        f"`{typed} {name}` cannot be, going by the shells so far;"
                        " check it, or `undo` an earlier slip"
                    )
                return outcome
        if not named[possible[0]]:
            raise InputError(f"type just `{typed}`, and one move on each line")
        examples = dict.fromkeys(f"`{typed} {named[each]}`" for each in (possible[-1], possible[0]))
        raise InputError(f"say how it turned out, as in {' or '.join(examples)}")

    def _can_happen(self, effect: int, outcome: int) -> bool:
        return effect == MEDICINE or live_chance(self.position, outcome >> 1) != 1 - (outcome & 1)


State: TypeAlias = NewStage | Loading | Drawing | Playing

ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_SHELL_SYNONYMS = {word: ("blank", "live")[live] for word, live in phrases.SHELL_WORDS.items()}
_SHELL_SYNONYMS |= {word: str(number) for number, word in enumerate(ORDINALS, 2)}
_MEDICINE_SYNONYMS = {word: ("bad", "good")[good] for word, good in phrases.MEDICINE_WORDS.items()}


def _plain(words: list[str], effect: int) -> list[str]:
    """Words about an outcome as `result` would put them, sorted."""
    synonyms = _MEDICINE_SYNONYMS if effect == MEDICINE else _SHELL_SYNONYMS
    return sorted(synonyms.get(word, word) for word in words)
