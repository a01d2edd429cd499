"""The optimizers, one to a module, imported on use since their libraries load slowly."""

from importlib import import_module

from bottune.optimize.optimizers.base import Optimizer

CLASSES = {"polish": "Polish", "spsa": "Spsa", "es": "Es", "cma": "Cma", "ga": "Ga", "tpe": "Tpe"}
LEGACY = {("cma", "1"): "legacy.cma_1"}


def optimizer_class(name: str, version: str | None = None) -> type[Optimizer]:
    """The recipe of that version if it was kept, and otherwise today's."""
    module = LEGACY.get((name, version or ""), name)
    return getattr(import_module(f"{__name__}.{module}"), CLASSES[name])
