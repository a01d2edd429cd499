"""Names that C++ and shells can take."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

# Keywords, and macros that every program has.
CPP_RESERVED = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires return
    short signed sizeof static static_assert static_cast struct switch template this thread_local
    throw true try typedef typeid typename typeof union unsigned using virtual void volatile
    wchar_t while xor xor_eq
    BUFSIZ EOF HUGE_VAL INFINITY INT_MAX INT_MIN M_E M_PI NAN NULL RAND_MAX assert errno linux
    stderr stdin stdout unix
"""
# Assigning one of these fails, does not hold, or breaks the shell and all that it starts.
SHELL_RESERVED = """
    _ BASH BASHOPTS BASHPID BASH_ENV BASH_VERSINFO CDPATH DIRSTACK ENV EPOCHREALTIME EPOCHSECONDS
    EUID FUNCNAME GROUPS HISTCMD HOME IFS LD_LIBRARY_PATH LD_PRELOAD LINENO OLDPWD OPTIND PATH
    PIPESTATUS PPID PROMPT_COMMAND PS1 PS2 PS4 PWD PYTHONHOME PYTHONPATH RANDOM SECONDS SHELL
    SHELLOPTS SHLVL SRANDOM TMOUT UID
"""
# These can be set, but mean something to other programs, or to zsh.
SHELL_SHARED = """
    COLUMNS DISPLAY EDITOR GID HISTFILE HISTSIZE HOST HOSTNAME LANG LC_ALL LINES LOGNAME MAIL PAGER
    TERM TMPDIR TZ USER USERNAME argv cdpath fpath options path prompt status
"""


def cpp_macros(names: Iterable[str]) -> set[str]:
    """Those of `names` that a usual header, or the compiler, may define."""
    _, _, listed = Path(__file__).with_name("cpp_macros.txt").read_text().partition("\n")
    macros = set(listed.split())
    return {name for name in names if name in macros or re.match("_[A-Z_]", name)}


def identifiers(names: Iterable[str], reserved: Collection[str]) -> dict[str, str]:
    """A distinct identifier for each name. Names that already are one stay as they are."""
    found = {name: name if _is_identifier(name) and name not in reserved else "" for name in names}
    taken = {*reserved, *found.values()}
    copies: dict[str, int] = {}
    for name in [name for name, identifier in found.items() if not identifier]:
        identifier = first = stem(name)
        while identifier in taken:
            copies[first] = copies.get(first, 1) + 1
            identifier = f"{first}_{copies[first]}" if copies[first] > 2 else f"{first}_"
        found[name] = identifier
        taken.add(identifier)
    return found


def stem(name: str) -> str:
    """The identifier that a name gets if nothing else has it."""
    letters = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")
    return letters if _is_identifier(letters) else f"p_{letters}"


def _is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier()
