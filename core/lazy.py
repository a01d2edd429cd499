"""A package's exports, imported when first used, so that `--help` and exported bots stay light."""

import ast
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeGuard


def lazy_exports(package: str) -> Callable[[str], Any]:
    """A module `__getattr__` for the names that `package` imports under `TYPE_CHECKING`."""

    def __getattr__(name: str) -> Any:
        module = sys.modules[package]
        if name not in (homes := lazy_homes(Path(str(module.__file__)))):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(__import__(homes[name], fromlist=[name]), name)

    return __getattr__


@cache
def lazy_homes(source: Path) -> dict[str, str]:
    """The module that each lazy name of an `__init__.py` comes from."""
    blocks = [node.body for node in ast.parse(source.read_bytes()).body if is_for_types(node)]
    imports = [node for block in blocks for node in block if isinstance(node, ast.ImportFrom)]
    return {alias.name: str(node.module) for node in imports for alias in node.names}


def is_for_types(node: ast.AST) -> TypeGuard[ast.If]:
    return isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
