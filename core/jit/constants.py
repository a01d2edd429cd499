"""What numba freezes into a kernel: its code, the globals it reads, and those of its callees.

Hashing the sources misses a table read from a data file, and a module reloaded in a notebook.
"""

import hashlib
from collections.abc import Collection, Iterator
from types import CodeType, FunctionType, ModuleType

import numpy as np
from numba.core.dispatcher import Dispatcher


def constants_hash(function: FunctionType) -> str:
    return hashlib.sha256(b"\0".join(_frozen(function, (), set()))).hexdigest()[:16]


def _names(code: CodeType) -> list[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for names in inner for name in names)]


def _frozen(value: object, names: Collection[str], seen: set[object]) -> Iterator[bytes]:
    """`names` are those that the kernel spells, so the attributes it may read of a module."""
    if isinstance(value, Dispatcher):
        yield from _frozen(value.py_func, names, seen)
    elif isinstance(value, FunctionType) and value not in seen:
        seen.add(value)
        spelt = _names(value.__code__)
        used = [value.__globals__.get(name) for name in spelt]
        yield from _frozen((value.__code__, value.__defaults__, *used), spelt, seen)
    elif isinstance(value, CodeType):
        yield value.co_code
        yield from _frozen(value.co_consts, names, seen)
    elif isinstance(value, ModuleType) and (key := (value, *names)) not in seen:
        seen.add(key)
        if value.__name__.partition(".")[0] not in ("numpy", "numba"):
            yield from _frozen(tuple(map(vars(value).get, names)), names, seen)
    elif isinstance(value, tuple):
        for each in value:
            yield from _frozen(each, names, seen)
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield from _array(value)
    elif isinstance(value, int | float | str | bytes | np.number | np.dtype):
        yield repr(value).encode()


def _array(table: np.ndarray) -> Iterator[bytes]:
    """Field by field, since a record's padding holds leftovers."""
    for name in table.dtype.names or ():
        yield from _array(table[name])
    if not table.dtype.names:
        yield f"{table.dtype}{table.shape}".encode() + table.tobytes()
