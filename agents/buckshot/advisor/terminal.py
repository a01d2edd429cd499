"""Asking the person at the terminal."""

import contextlib
import sys

LEAVING = ("quit", "exit", "q")


def ask(prompt: str) -> str | None:
    """The next line, or None once the person leaves. Piped lines are echoed like typed ones."""
    typed = sys.stdin.isatty()
    if typed:
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (gives `input` line editing and history)
    if hasattr(sys.stdin, "reconfigure") and sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")  # a stray byte is just another typo
    try:
        line = input(prompt).removeprefix("\ufeff").strip()
    except EOFError:
        print()
        return None
    if not typed:
        print(line)
    return None if line.lower() in LEAVING else line
