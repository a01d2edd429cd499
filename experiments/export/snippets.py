"""Values as text to paste into a submission. Each reads back as exactly the same number."""

import json
import math
import re
import shlex
from collections.abc import Collection, Iterable

from bottune.core.errors import InputError
from bottune.core.notices import log
from bottune.core.parameters import Value
from bottune.experiments.export.request import Request
from bottune.experiments.external.templates import spell

# Keywords, and macros that a namespace gives no shelter from.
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


def write_python(request: Request) -> None:
    entries = [f"    {name!a}: {value!a}," for name, value in _values(request).items()]
    _deliver(request, [f"# {_credit(request)}", "PARAMS = {", *entries, "}"])


def write_cpp(request: Request) -> None:
    values = _values(request)
    lines = [f"// {_credit(request)}", "namespace params {"]
    for name, identifier in _identifiers(values, CPP_RESERVED.split()).items():
        kind, literal = _cpp_literal(values[name])
        remark = "" if identifier == name else f"  // {json.dumps(name)}"
        lines.append(f"constexpr {kind} {identifier} = {literal};{remark}")
    _deliver(request, [*lines, "}  // namespace params"])


def write_env(request: Request) -> None:
    values = _values(request)
    names = _identifiers(values, ())
    _deliver(request, [f"{names[n]}={shlex.quote(spell(value))}" for n, value in values.items()])


def write_openbench(request: Request) -> None:
    lines = [f"{name}, {spell(value)}" for name, value in _values(request).items()]
    for line in lines:
        if line.count(",") > 1 or not line.isprintable():
            raise InputError(f"OpenBench has no way to quote {line!r}; use another format")
    _deliver(request, lines)


def _deliver(request: Request, lines: list[str]) -> None:
    request.deliver("\n".join(lines) + "\n")


def _values(request: Request) -> dict[str, Value]:
    first, *others = request.weights.sets
    if others:
        log.warning(
            "Of several sets of weights, this is the one for %s.", json.dumps(first.options)
        )
    for name, value in first.params.items():
        if not isinstance(value, Value) or (isinstance(value, float) and not math.isfinite(value)):
            raise InputError(f"parameter {name!r} is {value!r:.40}; give a number, text or boolean")
    return first.params


def _credit(request: Request) -> str:
    """The task's name is quoted, so that it cannot end the comment."""
    return f"Tuned by bottune for {json.dumps(request.weights.task)}."


def _identifiers(names: Iterable[str], reserved: Collection[str]) -> dict[str, str]:
    """A distinct identifier for each name. Names that already are one stay as they are."""
    found = {name: name if _is_identifier(name) and name not in reserved else "" for name in names}
    taken = {*reserved, *found.values()}
    for name in [name for name, identifier in found.items() if not identifier]:
        stem = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")
        identifier = stem = stem if _is_identifier(stem) else f"p_{stem}"
        copies = 1
        while identifier in taken:
            copies += 1
            identifier = f"{stem}_{copies}" if copies > 2 else f"{stem}_"
        found[name] = identifier
        taken.add(identifier)
    return found


def _is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier()


def _cpp_literal(value: Value) -> tuple[str, str]:
    if isinstance(value, bool):
        return "bool", spell(value)
    if isinstance(value, int):
        return ("int", str(value)) if abs(value) < 2**31 else ("long long", f"{value}LL")
    if isinstance(value, float):
        return "double", repr(value)
    data = value.encode(errors="surrogatepass")
    text = "".join(chr(b) if 32 <= b < 127 and b not in b'"\\?' else f"\\{b:03o}" for b in data)
    return "const char*", f'"{text}"'
