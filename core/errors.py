"""The error that a user can mend, and help with wording it."""

import difflib
from collections.abc import Iterable, Mapping

LISTED = 12


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and the mend."""


class RunError(RuntimeError):
    """A full disk, a lost cluster or the like. The run is intact and can be resumed."""


class Mismatch(Exception):
    """A recorded game differs from our rules. The message names the turn and the value."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, pointing at the nearest one."""
    names = list(known)
    folded = {each.lower(): each for each in names}
    nearest = difflib.get_close_matches(str(name).lower(), folded, n=1)
    if nearest:
        mend = f"did you mean {folded[nearest[0]]!r}?"
    elif names:
        mend = "use one of " + ", ".join(names[:LISTED]) + (", ..." if names[LISTED:] else "")
    else:
        mend = "there are none here, so leave it out"
    return InputError(f"unknown {kind} {name!r}; {mend}")


def pick(kind: str, name: str, known: Iterable[str]) -> str:
    """The known name that `name` spells, whatever its letter case and stray spaces."""
    names = known if isinstance(known, Mapping) else list(known)
    if name in names:
        return name
    spelt = [each for each in names if each.lower() == str(name).strip().lower()]
    if len(spelt) != 1:
        raise unknown(kind, name, names)
    return spelt[0]
