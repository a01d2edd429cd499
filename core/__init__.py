"""What all folders share. Private to the project; `experiments/` gets it from here, lazily."""

from typing import TYPE_CHECKING

from bottune.core.lazy import lazy_exports

if TYPE_CHECKING:
    from bottune.core.agent import Agent
    from bottune.core.arrays import Floats, Ints
    from bottune.core.constraints import guess_start
    from bottune.core.durations import parse_duration
    from bottune.core.errors import InputError, Mismatch, RunError, pick, unknown
    from bottune.core.expressions import parse
    from bottune.core.files import (
        MEGABYTE,
        check_writable,
        dump_json,
        parse_json,
        read_text,
        write_file,
    )
    from bottune.core.game import Game, GameSetup, Played, Player, Side
    from bottune.core.host import Host
    from bottune.core.jit.sources import dependencies, source_of
    from bottune.core.notices import log, once
    from bottune.core.pages import Page, Playback
    from bottune.core.parameters import (
        KINDS,
        LARGEST_ARRAY,
        LARGEST_INTEGER,
        LARGEST_REAL,
        MOST_DIMENSIONS,
        Array,
        Choice,
        Integer,
        Parameter,
        Real,
        Value,
        describe,
        is_expression,
        subscript,
    )
    from bottune.core.registry import command_entries, game_names, is_game, load_entry, load_game
    from bottune.core.space import RULES, Params, Space, forbidding, freezing, starting_from
    from bottune.core.task import Failure, Identity, Matches, Results, Task, by_candidate, join
    from bottune.core.weights import WeightFile, WeightSet, read_weight_file
    from bottune.core.wording import (
        assigned,
        columns,
        counted,
        duration,
        interval,
        number,
        percent,
        plain,
        quoted,
        with_interval,
    )

__getattr__ = lazy_exports(__name__)
