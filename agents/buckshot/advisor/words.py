"""Tables, moves and chances as people read them."""

from collections.abc import Iterable, Sequence

from bottune.games.buckshot.modes import MULTIPLAYER
from bottune.games.buckshot.table import SHOOT, Event, Move, Restraint, Table


def listed(items: Iterable[str]) -> str:
    return ", ".join(items) or "no items"


def percent(chance: float) -> str:
    """To a tenth. Only a certainty reads as 0% or 100%."""
    if chance in (0.0, 1.0):
        return f"{chance:.0%}"
    return f"{min(max(chance, 0.001), 0.999):.1%}"


def command(table: Table, move: Move) -> str:
    """A move as one types it."""
    if move.deed == SHOOT:
        return table.action_name(move).replace("_", " ")
    if move.deed == "adrenaline":
        return "steal nothing"
    target = "" if move.target is None else table.names[move.target]
    if move.owner is None:
        return f"{move.deed} {target}".strip()
    if table.mode != MULTIPLAYER:
        return f"steal {move.deed}"
    return f"steal {move.deed} from {table.names[move.owner]}" + (target and f" on {target}")


def narrate(before: Table, event: Event, later: Table) -> str:
    shown = event.result
    if shown and event.move.deed == "phone":
        shown = "shell " + shown.replace(" ", " is ")
    line = f"{before.names[event.move.seat]}: {command(before, event.move)}"
    line += f" -> {shown}" if shown else ""
    for name, old, new in zip(before.names, before.seats, later.seats, strict=True):
        if new.lives != old.lives:
            line += f" ({name}'s lives: {new.lives})"
    return line


def seat_marks(table: Table, seat: int) -> list[str]:
    """What there is to say of a seat, besides its lives and items."""
    lives, restraint = table.seats[seat].lives, table.seats[seat].restraint
    if not lives:
        return ["dead"]
    marks = ["wire cut"] if table.has_wires and lives == 1 else []
    if restraint == Restraint.WILL_MISS_TURN:
        marks.append("jammed" if table.mode == MULTIPLAYER else "handcuffed")
    elif restraint:
        marks.append("has missed a turn")
    return marks


def gun_marks(table: Table) -> list[str]:
    flags = {"sawed": table.sawed, "inverted": table.inverted, "play is reversed": table.reversed}
    return [word for word, holds in flags.items() if holds]


def board(table: Table, shell_odds: Sequence[float]) -> str:
    gun = [f"{table.live} live, {table.blank} blank", f"chamber {shell_odds[0]:.0%} live"]
    gun += [f"shell {shell} {kind}" for shell, kind in table.known if shell > 1]
    lines = [f"  gun     {'; '.join(gun + gun_marks(table))}"]
    for index, (name, seat) in enumerate(zip(table.names, table.seats, strict=True)):
        facts = [f"{seat.lives}/{table.max_lives} lives", listed(seat.items)]
        lines.append(f"  {name:6}  {'; '.join(facts + seat_marks(table, index))}")
    return "\n".join(lines)
