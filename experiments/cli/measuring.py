"""`eval` and `compare`."""

import time
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from bottune.core.errors import InputError, pick
from bottune.experiments.cli import options

MOST_GAMES = 4_000_000


def evaluate(
    target: options.Target,
    weights: options.Weights = None,
    games: Annotated[int, Option(min=1, max=MOST_GAMES, metavar="N", help="Games to play.")] = 1000,
    agent: options.AgentName = None,
    against: options.Against = None,
    against_weights: options.AgainstWeights = None,
    sets: options.Sets = None,
    param: options.ParamValues = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Score weights on games that tuning never sees."""
    from bottune.experiments.cli.playground import evaluating
    from bottune.experiments.present.wording import interval, number, percent
    from bottune.experiments.spec.players import assignments
    from bottune.experiments.spec.task_spec import Flags
    from bottune.experiments.tasks import load_spec
    from bottune.optimize.search.schedule import fixed_rivals, fixtures, record
    from bottune.optimize.search.seeds import Purpose

    choices = Flags(agent, against or (), against_weights, assignments("--set", sets), pool=False)
    subject = load_spec(target, choices)
    spec = weights or ("tuned" if subject.is_built_in else "start")
    params = subject.params(spec, assignments("--param", param))
    task = subject.measuring_task()
    matches = fixtures(task, fixed_rivals(task, False), games, Purpose.EVALUATION, seed)
    with evaluating(task, workers, cluster, "Playing", games) as evaluator:
        began = _cpu_seconds()
        outcomes = matches.play(evaluator, task.space.pack({}), task.space.pack(params))
        task.cancel()  # a helper process is counted only once it has ended
        spent = _cpu_seconds() - began
    if len(outcomes.failed) == games:
        raise InputError(f"every game fails: {outcomes.failure(0).message}; mend the task")
    result = {"games": games, **record(outcomes, matches.groups)}
    result["games_per_cpu_second"] = speed = None if cluster else games / spent
    if as_json:
        return options.print_json(result)
    rivals = f" against {', '.join(task.opponents)}" if task.opponents else ""
    who = subject.agent.name if subject.is_built_in else task.name
    print(f"{who} ({spec}){rivals}, {games:,} games")
    print(f"Score     {number(result['score'])} {task.unit} (95%: {interval(result['score_ci'])})")
    if result["win_rate"] is not None:
        reach = " to ".join(map(percent, result["win_rate_ci"]))
        print(f"Win rate  {percent(result['win_rate'])} (95%: {reach}; a draw counts half)")
    if outcomes.failed:
        first = outcomes.failure(outcomes.failed[0])
        print(f"Failures  {result['failures']:,} games are left out; the first: {first.message}")
    if speed:
        print(f"Speed     {number(speed)} games per CPU-second")


def _cpu_seconds() -> float:
    import resource

    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def compare(
    target: options.Target,
    a: Annotated[str, Argument(metavar="A", help=f"The weights on trial: {options.SOURCES}.")],
    b: Annotated[str, Argument(metavar="B", help="The weights to beat.")],
    games: Annotated[int, Option(min=2, max=MOST_GAMES, metavar="N", help="The cap.")] = 20_000,
    elo: Annotated[
        float, Option(min=0.1, max=200, metavar="ELO", help="The smallest lead worth finding.")
    ] = 10.0,
    model: Annotated[str, Option(metavar="logistic|normalized", help="Of --elo.")] = "logistic",
    agent: options.AgentName = None,
    against: options.Against = None,
    against_weights: options.AgainstWeights = None,
    sets: options.Sets = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Test whether weights A beat weights B, stopping as soon as the games tell."""
    from bottune.experiments.cli.playground import evaluating
    from bottune.experiments.present.wording import with_interval
    from bottune.experiments.spec.players import assignments
    from bottune.experiments.spec.task_spec import Flags
    from bottune.experiments.tasks import load_spec
    from bottune.optimize.measure import comparison as _compare
    from bottune.optimize.measure.sprt import BOUND, MODELS

    model = pick("Elo model", model, MODELS)
    if not elo > 0:
        raise InputError(f"--elo {elo} is not a number; give one")
    choices = Flags(agent, against or (), against_weights, assignments("--set", sets), pool=False)
    subject = load_spec(target, choices)
    task = subject.measuring_task()
    if task.duels and not against and not against_weights:
        task.opponents = ()  # so that A and B meet each other
    rows = [task.space.pack(subject.params(spec)) for spec in (a, b)]
    with evaluating(task, workers, cluster, "Comparing, at most", games) as evaluator:
        found = _compare.compare(evaluator, rows[0], rows[1], games, seed, elo, model)
    if as_json:
        return options.print_json(asdict(found))
    unproven = {
        "test": f"they are within {elo:g} Elo",
        "cap": "the cap came first",
        "failures": "too many games failed or crashed",
    }[found.ended]
    meanings = {"better": f"{a} beats {b}", "worse": f"{a} loses to {b}", "unproven": unproven}
    rivals = f"against {', '.join(task.opponents)}" if task.opponents else "against each other"
    played = f"{found.games:,} games {rivals if task.opponents or task.duels else 'on equal seeds'}"
    low, high = found.elo_ci
    model = model if found.elo_model == "logistic" else found.elo_model
    print(f"Verdict  {found.verdict}: {meanings[found.verdict]}, after {played}")
    print(f"Elo      {found.elo:+.1f} (95%: {low:+.1f} to {high:+.1f}; {found.elo_model})")
    if found.gain is not None:
        gain, span = with_interval(found.gain, found.gain_ci)
        print(f"Gain     {gain} {task.margin_unit or task.unit} (95%: {span})")
    print(f"Test     LLR {found.llr:.2f} of ±{BOUND:.2f}, for {model} Elo [0, {elo:g}]")
    if found.counts:
        print(f"Pairs    {', '.join(map(str, found.counts))} (A's worst result to its best)")
    if found.failures:
        print(f"Failures {found.failures:,} games")
