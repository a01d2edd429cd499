"""Which of our source files a module depends on, found without importing any."""

import ast
import hashlib
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = "bottune."


def source_of(module: str) -> Path | None:
    """The file of one of our modules, or None for any other name."""
    if not module.startswith(PREFIX):
        return None
    stem = ROOT.joinpath(*module.removeprefix(PREFIX).split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


@cache
def _imported_by(source: Path) -> tuple[Path, ...]:
    names: list[str] = []
    for node in ast.parse(source.read_bytes()).body:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    return tuple(path for path in map(source_of, names) if path)


def dependencies(source: Path) -> list[Path]:
    """`source` and every file of ours that it imports at its top level, at any depth."""
    found = [source]
    for path in found:
        found += [each for each in dict.fromkeys(_imported_by(path)) if each not in found]
    return found


@cache
def fingerprint(source: Path) -> str:
    """A hash that changes when `source` or any of its dependencies does."""
    digest = hashlib.sha256()
    for path in dependencies(source):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]
