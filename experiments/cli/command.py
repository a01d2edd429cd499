"""Typer's commands, with plainer help and a word about flags given twice."""

from collections import Counter
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

from bottune.core.notices import log


def _without_types(params: list[Any]) -> list[Any]:
    """`<bool>` after a flag reads as if it took a value, and `<str>` says nothing."""
    for param in params:
        if isinstance(param, TyperArgument) or param.is_flag:
            vars(param)["display_type_rich"] = lambda ctx: None
    return params


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        values, _, given = self.make_parser(ctx).parse_args(list(args))
        for param, times in Counter(given).items():
            if times > 1 and not param.multiple and not getattr(param, "is_flag", True):
                last = values[param.name]
                log.warning("Warning: %s is given more than once; using %s.", param.opts[0], last)
        return super().parse_args(ctx, args)
