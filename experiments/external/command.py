"""A task whose games are played by a program."""

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from subprocess import DEVNULL

from bottune.core.errors import InputError
from bottune.core.space import Params, Space
from bottune.experiments.external.processes import Output, drain, writing_scratch
from bottune.experiments.external.results import Outcome, Unreadable
from bottune.experiments.external.table import MOST_PLAYERS, Setup
from bottune.experiments.external.task import Call, OutsideTask, failure
from bottune.experiments.external.templates import Filling, Template, quote, shell_line, spell
from bottune.optimize import Failure

EVERYWHERE = ("seed", "seat", "params", "params_file", "workdir", "worker")
ONLY_IN_COMMAND = ("players", "opponent", "games", "seeds", "instance", "instance_number", "call")
SEATED = tuple(f"players.{seat}" for seat in range(MOST_PLAYERS))
PARAMS_FILE = "params.json"


@dataclass(frozen=True)
class Scene:
    """One call where it is made, and the parameter files that its arguments have named."""

    call: Call
    worker: int
    workdir: Path
    files: dict[Path, Params] = field(default_factory=dict)

    def file(self, seat: int, params: Params) -> str:
        name = PARAMS_FILE if seat == self.call.seat else f"rival-{PARAMS_FILE}"
        self.files[self.workdir / name] = params
        return str(self.workdir / name)


class CommandTask(OutsideTask):
    def __init__(self, setup: Setup, space: Space) -> None:
        super().__init__(setup, space)
        table, runner = setup.table, setup.runner
        own = [*EVERYWHERE, *(f"p.{name}" for name in space)]
        with setup.blaming("command"):
            words = self._with_program_found(table.command or [])
            words = runner.complete(words) if runner else words
            self._command = Template(words, [*ONLY_IN_COMMAND, *own, *SEATED])
        with setup.blaming("bot"):
            self._bot = None if table.bot is None else Template(table.bot, own)
        with setup.blaming("opponents"):
            common = [name for name in EVERYWHERE if not name.startswith("params")]
            self._opponents = {k: Template(line, common) for k, line in table.opponents.items()}
        with setup.blaming("param_format"):
            usual = runner.param_format if runner else "{name}={value}"
            self._param = Template(table.param_format or usual, ("name", "value"))
            if "value" not in self._param.names:
                raise InputError('it has no {value}; write it like "--{name} {value}"')
        self._instances = [n for each in table.instances for n in setup.matching("instances", each)]
        self._environment = dict(os.environ)
        used = self._command.names
        seats_bots = bool(used & {"players", *SEATED})
        self.is_batched = bool(used & {"games", "seeds"})
        self.seats = table.players or (2 if seats_bots or "seat" in used else 1)
        faces_rivals = (seats_bots and self.seats > 1) or "opponent" in used
        self.duels = faces_rivals and bool(self._bot and _passes_values(self._bot))
        self._check_players(seats_bots, faces_rivals)
        self._check_instances()

    def _with_program_found(self, words: list[str]) -> list[str]:
        if not words:
            raise InputError("it is empty; give a program and its arguments")
        program, folder = os.path.expanduser(words[0].strip()), self.setup.folder
        beside = folder / program
        if "{" in program or (os.path.isfile(beside) and os.access(beside, os.X_OK)):
            return [program if "/" in program or "{" in program else f"./{program}", *words[1:]]
        if "/" not in program and shutil.which(program):
            return [program, *words[1:]]
        if os.path.isfile(beside):
            raise InputError(
                f"{program} is not executable; chmod +x it, or name its interpreter first"
            )
        mend = (
            "give each argument its own string" if " " in program else "build it, or mend the path"
        )
        raise InputError(f"there is no program {program!r} in {folder} or on PATH; {mend}")

    def _check_players(self, seats_bots: bool, faces_rivals: bool) -> None:
        setup, used = self.setup, self._command.names
        allowed = setup.runner.players if setup.runner else range(1, MOST_PLAYERS + 1)
        if self.seats not in allowed:
            listed = " or ".join(map(str, allowed))
            raise setup.fault("players", f"this runner cannot seat {self.seats}; use {listed}")
        if used & set(SEATED) and used & set(SEATED) != set(SEATED[: self.seats]):
            cause = f"name each of {{players.0}} to {{players.{self.seats - 1}}}, or change players"
            raise setup.fault("command", cause)
        if seats_bots and not self._bot:
            raise setup.fault(
                "bot", 'it is missing; give your bot\'s command, like "./bot {params}"'
            )
        for key, is_used in (("bot", seats_bots or faces_rivals), ("opponents", faces_rivals)):
            if getattr(setup.table, key) and not is_used:
                raise setup.fault(key, "the command never uses it; add {players} or {opponent}")
        if faces_rivals and not (self._opponents or self.duels):
            raise setup.fault(
                "opponents",
                "there is nobody to play; list opponents, or put {params} or {params_file} in bot"
                " for self-play, as both sides inherit one environment",
            )
        # A referee would report a missing bot as a lost game, again and again.
        bots = [("bot", self._bot), *(("opponents", each) for each in self._opponents.values())]
        for key, template in bots:
            first = template.words[0].pieces if template else ()
            is_path = len(first) == 1 and first[0].startswith(("./", "../", "/"))
            if is_path and not os.path.exists(setup.folder / first[0]):
                cause = f"there is no {first[0]} in {setup.folder}; build it, or mend the path"
                raise setup.fault(key, cause)

    def _check_instances(self) -> None:
        wanted = "instance" in self._command.names
        if self._instances and not wanted:
            raise self.setup.fault("instances", "the command never uses them; add {instance}")
        if wanted and not self._instances and not self.setup.runner:
            raise self.setup.fault("instances", 'it is missing; list files, like ["maps/*.txt"]')

    def versions(self) -> Mapping[str, str]:
        listed = zlib.crc32(os.fsencode("\0".join(self._instances)))
        instances = {"instances": f"{len(self._instances)} files, {listed:08x}"}
        return {**super().versions(), **(instances if self._instances else {})}

    def describe(self, call: Call) -> str:
        with self._processes.workplace() as (worker, workdir):
            return shell_line(self._arguments(Scene(call, worker, workdir)))

    def _named_files(self) -> Iterable[str]:
        for template in filter(None, (self._command, self._bot, *self._opponents.values())):
            for text in (text for word in template.words for text in word.pieces[::2]):
                # Also in the likes of --net=best.bin and "python3 bot.py".
                yield from (text, text.partition("=")[2], *re.split(r"""[\s'";&|<>]+""", text))

    def _attempt(self, call: Call) -> list[Outcome] | Failure:
        with self._processes.workplace() as (worker, workdir):
            scene = Scene(call, worker, workdir)
            words = self._arguments(scene)
            variables = {
                "BOTTUNE_SEED": str(call.seeds[0]),
                "BOTTUNE_SEAT": str(call.seat),
                "BOTTUNE_PARAMS_FILE": scene.file(call.seat, call.params),
            }
            with writing_scratch():
                for path, params in scene.files.items():
                    path.write_text(json.dumps(params))
            output = self._run(words, variables, self.setup.table.timeout * len(call.seeds))
        try:
            if output.trouble:
                raise Unreadable(output.trouble)
            return self._outcomes(call, self.format.find(output.stdout, len(call.seeds)))
        except Unreadable as error:
            return failure(error, output, self._repeat(scene, variables, words))

    def _run(self, words: list[str], variables: dict[str, str], timeout: float) -> Output:
        environment = self._environment | variables
        try:
            process = self._processes.start(words, self.setup.folder, environment, DEVNULL)
        except (OSError, ValueError) as error:
            return Output("", "", f"{words[0]} did not start: {self._why_not(words[0], error)}")
        try:
            return drain(process, timeout)
        finally:
            self._processes.end(process)

    def _why_not(self, program: str, error: Exception) -> str:
        cause = getattr(error, "strerror", None) or str(error)
        if isinstance(error, FileNotFoundError) and os.path.isfile(self.setup.folder / program):
            return "its #! line names no program, or ends in a Windows line break"
        return cause

    def _repeat(self, scene: Scene, variables: dict[str, str], words: list[str]) -> str:
        """A shell line that needs nothing left over from the call."""
        steps = [
            shell_line(["cd", str(self.setup.folder)]),
            shell_line(["mkdir", "-p", str(scene.workdir)]),
            *(
                f"printf %s {quote(json.dumps(params))} > {quote(str(path))}"
                for path, params in scene.files.items()
            ),
            " ".join([*(f"{k}={quote(v)}" for k, v in variables.items()), shell_line(words)]),
        ]
        return f"({' && '.join(steps)} < /dev/null)"

    def _arguments(self, scene: Scene) -> list[str]:
        return self._command.arguments(
            partial(self._fill, scene, scene.call.seat, scene.call.params)
        )

    def _player(self, scene: Scene, seat: int, who: str | Params | None) -> str:
        if isinstance(who, str):
            return self._opponents[who].line(partial(self._fill, scene, seat, {}))
        assert self._bot and who is not None
        return self._bot.line(partial(self._fill, scene, seat, who))

    def _fill(self, scene: Scene, seat: int, params: Params, name: str) -> Filling:
        """What a placeholder stands for, to the player in `seat` whose values are `params`."""
        call = scene.call
        instance = call.seeds[0] % max(1, len(self._instances))
        match name.split(".", 1):
            case ["p", parameter]:
                return spell(params[parameter])
            case ["params"]:
                return [word for each in params.items() for word in self._param_words(*each)]
            case ["params_file"]:
                return scene.file(seat, params)
            case ["players"]:
                return [self._seated(scene, place) for place in range(self.seats)]
            case ["players", place]:
                return self._seated(scene, int(place))
            case ["opponent"]:
                return self._player(scene, (call.seat + 1) % max(2, self.seats), call.rival)
            case ["seeds"]:
                return [str(seed) for seed in call.seeds]
            case ["instance"] if self._instances:
                return self._instances[instance]
        simple = {
            "seed": call.seeds[0],
            "seat": seat,
            "games": len(call.seeds),
            "worker": scene.worker,
            "workdir": scene.workdir,
            "instance": 1,  # an irace runner that needs none still expects the argument
            "instance_number": instance + 1,
            "call": zlib.crc32(bytes(scene.workdir)) >> 1,
        }
        return str(simple[name])

    def _seated(self, scene: Scene, seat: int) -> str:
        call = scene.call
        return self._player(scene, seat, call.params if seat == call.seat else call.rival)

    def _param_words(self, name: str, value: object) -> list[str]:
        switch = self.setup.switches.get(name)
        if switch is None or self.setup.table.param_format:
            return self._param.arguments({"name": name, "value": spell(value)}.__getitem__)
        # irace glues a switch to its value, so a space at its end parts them.
        *before, last = re.split(r"\s+", switch.lstrip())
        return [word for word in (*before, last + spell(value)) if word]


def _passes_values(template: Template) -> bool:
    return any(name.startswith(("params", "p.")) for name in template.names)
