"""Conditions and dependent bounds: the part of R that irace's files use, and Python's spellings.

An expression is parsed into a tree and walked; it never reaches `eval`. As in R, an inactive
parameter is NA (here None), which spreads through whatever it could have changed.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import Any, TypeAlias

import lark

from bottune.core.errors import InputError, unknown

Interval: TypeAlias = tuple[float, float]

LONGEST = 10_000  # characters
DEEPEST = 50
UNBOUNDED = (-math.inf, math.inf)

# From the loosest binding to the tightest, as in R's ?Syntax.
GRAMMAR = r"""
?any: all (("||" | "|" | "or") all)*
?all: negation (("&&" | "&" | "and") negation)*
?negation: ("!" | "not") negation -> not | comparison
?comparison: sum | sum COMPARE sum -> binary | sum "in" set -> in | sum "not" "in" set -> not_in
?sum: term | sum (PLUS | MINUS) term -> binary
?term: special | term TIMES special -> binary
?special: signed | special MODULO signed -> binary | special "%in%" set -> in
?signed: power | MINUS signed -> sign | PLUS signed -> sign
?power: atom | atom POWER signed -> binary
?atom: NUMBER -> number | TEXT -> text | (NAME | QUOTED_NAME) -> name | "(" any ")"
    | NAME "(" any ("," any)* ")" -> call
set: member | (_C | "[") member ("," member)* (")" | "]") | "(" member ("," member)+ ")"
?member: signed | signed ":" signed -> span

_C.2: /c\s*\(/
COMPARE: "==" | "!=" | "<=" | ">=" | "<" | ">"
PLUS: "+"
MINUS: "-"
POWER.2: "^" | "**"
TIMES: "*" | "/"
MODULO: "%%" | "%/%"
NUMBER.2: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?L?/
NAME: /(?!\d)[\w.]+(\[[0-9, ]+\])*/
QUOTED_NAME: /`[^`]+`/
TEXT: /"[^"]*"|'[^']*'/
%ignore /\s+/
"""

TRUTHS = {"TRUE": 1.0, "True": 1.0, "true": 1.0, "FALSE": 0.0, "False": 0.0, "false": 0.0}
COMPARISONS = {
    **{"==": operator.eq, "!=": operator.ne},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
}
ARITHMETIC: dict[str, Callable[..., float]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"%%": operator.mod, "%/%": operator.floordiv, "^": math.pow, "**": math.pow},
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "round": lambda number, *digits: round(number, *map(int, digits)),  # to even, as in R
    **{"floor": math.floor, "ceiling": math.ceil, "ceil": math.ceil, "trunc": math.trunc},
    **{"abs": abs, "sqrt": math.sqrt, "exp": math.exp, "log": math.log},
    **{"as.numeric": float, "as.integer": math.trunc},
}
MOST_ARGUMENTS = {"min": LONGEST, "max": LONGEST, "round": 2}


@dataclass(frozen=True)
class Node:
    """`kind` is an operator, a function, "name" or "constant"; the last two have a `value`."""

    kind: str
    operands: tuple["Node", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


@cache
def _parser() -> lark.Lark:
    return lark.Lark(GRAMMAR, start="any", parser="lalr")


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    if len(text) > LONGEST:
        raise InputError(f"it is over {LONGEST:,} characters long; shorten it")
    try:
        return _node(_parser().parse(text), 0)
    except lark.UnexpectedInput as error:
        ended = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        rest = text[error.pos_in_stream :]
        if ended:
            raise InputError("it ends too soon; complete it") from None
        mend = "write == to compare" if rest.startswith("=") else "write it like a > 2 & b == 'x'"
        raise InputError(f"cannot read it from {rest[:20]!r} on; {mend}") from None


def _node(tree: Any, depth: int) -> Node:
    if depth > DEEPEST:
        raise InputError(f"it nests over {DEEPEST} deep; simplify it")
    kind = str(tree.data)
    word = next((str(each) for each in tree.children if isinstance(each, lark.Token)), "")
    operands = tuple(
        _node(each, depth + 1) for each in tree.children if isinstance(each, lark.Tree)
    )
    match kind:
        case "number":
            return Node("constant", value=float(word.removesuffix("L")))
        case "text":
            return Node("constant", value=word[1:-1])
        case "name" if word in TRUTHS:
            return Node("constant", value=TRUTHS[word])
        case "name":
            return Node("name", value=word.strip("`"))
        case "sign":
            return Node(word, (Node("constant", value=0.0), *operands))
        case "not_in":
            return Node("not", (Node("in", operands),))
        case "call" if word not in FUNCTIONS and word != "is.na":
            raise unknown("function", word, [*FUNCTIONS, "is.na"])
        case "call" if len(operands) > MOST_ARGUMENTS.get(word, 1):
            raise InputError(f"{word} is given too many arguments; leave some out")
    return Node(word or kind, operands)


def as_number(value: Any) -> float | None:
    """The number that a value is or spells. irace keeps choices as text, even 0 and 1."""
    try:
        number = float(TRUTHS.get(value, value))
    except (TypeError, ValueError):
        return None
    return None if math.isnan(number) else number


def evaluate(node: Node, values: Mapping[str, Any]) -> Any:
    """The value of an expression, or None if it depends on a value that is None or is undefined."""
    kind = node.kind
    if kind == "constant":
        return node.value
    if kind == "name":
        return values[node.value]
    if kind == "in":
        return _is_among(evaluate(node.operands[0], values), node.operands[1], values)
    operands = [evaluate(each, values) for each in node.operands]
    if kind == "is.na":
        return operands[0] is None
    if kind in COMPARISONS:
        return compare(kind, *operands)
    numbers = [as_number(each) for each in operands]
    if kind in ("any", "all"):
        decisive = kind == "any"
        if any(each is not None and bool(each) == decisive for each in numbers):
            return decisive
        return None if None in numbers else not decisive
    if None in numbers:
        return None
    return not numbers[0] if kind == "not" else _calculate(kind, *numbers)


def holds(node: Node, values: Mapping[str, Any]) -> bool:
    return bool(as_number(evaluate(node, values)))


def _calculate(kind: str, *numbers: Any) -> float | None:
    try:
        return as_number((ARITHMETIC.get(kind) or FUNCTIONS[kind])(*numbers))
    except ZeroDivisionError:
        return as_number(numbers[0] * math.inf) if kind != "%%" else None
    except (OverflowError, ValueError):
        return None


def compare(kind: str, left: Any, right: Any) -> bool | None:
    if left is None or right is None:
        return None
    numbers: tuple[Any, Any] = as_number(left), as_number(right)
    if None in numbers or (
        isinstance(left, str) and isinstance(right, str) and kind in ("==", "!=")
    ):
        return COMPARISONS[kind](str(left), str(right))
    return COMPARISONS[kind](*numbers)


def _is_among(value: Any, members: Node, values: Mapping[str, Any]) -> bool:
    """Never None: in R, NA is in no set."""
    number = as_number(value)
    for member in members.operands:
        if member.kind != "span":
            if compare("==", value, evaluate(member, values)):
                return True
        elif number is not None:
            first, last = (as_number(evaluate(end, values)) for end in member.operands)
            if first is None or last is None:
                continue
            if min(first, last) <= number <= max(first, last) and (number - first) % 1 == 0:
                return True
    return False


def comparisons(node: Node) -> Iterator[tuple[str, Any]]:
    """Each name that is tested for being equal to a constant, with that constant."""
    for each in node.walk():
        if each.kind in ("==", "!=", "in"):
            left, right = each.operands
            for other in right.operands if each.kind == "in" else [right]:
                if (left.kind, other.kind) == ("name", "constant"):
                    yield left.value, other.value


def reach(node: Node, ranges: Mapping[str, Interval]) -> Interval:
    """Bounds on an expression's value while each name keeps to its range."""
    if node.kind == "name":
        return ranges[node.value]
    if node.kind == "constant":
        return UNBOUNDED if (number := as_number(node.value)) is None else (number, number)
    if node.kind not in ARITHMETIC and node.kind not in FUNCTIONS:
        return 0.0, 1.0  # a truth
    spans = [reach(each, ranges) for each in node.operands]
    if node.kind in ("min", "max"):
        pick = FUNCTIONS[node.kind]
        return pick(*(low for low, _ in spans)), pick(*(high for _, high in spans))
    if node.kind == "%%":
        return min(0.0, spans[1][0]), max(0.0, spans[1][1])
    if node.kind in ("/", "%/%") and spans[1][0] <= 0 <= spans[1][1]:
        return UNBOUNDED
    # What is left is monotonic on either side of zero.
    turns = [(low, high, 0.0) if low < 0 < high else (low, high) for low, high in spans]
    corners: list[Any] = [_calculate(node.kind, *corner) for corner in product(*turns)]
    return UNBOUNDED if None in corners else (min(corners), max(corners))
