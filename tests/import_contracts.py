"""A contract for import-linter, which by itself sees modules but not the names in them."""

import ast
from pathlib import Path

from importlinter import Contract, ContractCheck, output

ROOT = Path(__file__).parent.parent
FOLDERS = ("core", "games", "agents", "optimize", "experiments")


class NoPrivateImports(Contract):
    """No folder imports a module or name of another that begins with an underscore."""

    def check(self, graph, verbose):
        found = [
            f"{path.relative_to(ROOT)}:{line} imports {name}"
            for folder in FOLDERS
            for path in sorted((ROOT / folder).rglob("*.py"))
            for line, name in imported_names(path)
            if name.startswith("bottune.")
            and name.split(".")[1] != folder
            and any(part.startswith("_") and not part.endswith("__") for part in name.split("."))
        ]
        return ContractCheck(kept=not found, metadata={"found": found})

    def render_broken_contract(self, check):
        for line in check.metadata["found"]:
            output.print_error(line)


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((node.lineno, module + alias.name) for alias in node.names)
