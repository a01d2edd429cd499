"""Remarks for the person waiting. They go to the `bottune` logger, never to stdout."""

import logging
from functools import cache

log = logging.getLogger("bottune")


@cache
def once(message: str) -> None:
    log.info(message)
