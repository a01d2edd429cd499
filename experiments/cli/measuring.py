"""`eval` and `compare`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from bottune.core.errors import pick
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
    from bottune import optimize
    from bottune.core.wording import interval, number, percent
    from bottune.experiments.spec.players import assignments
    from bottune.experiments.spec.task_spec import Flags
    from bottune.experiments.tasks import load_spec

    choices = Flags(agent, against or (), against_weights, assignments("--set", sets), pool=False)
    subject = load_spec(target, choices)
    spec = weights or ("tuned" if subject.is_built_in else "start")
    params = subject.params(spec, assignments("--param", param))
    task = subject.measuring_task()
    task._identity = subject.identity
    found = optimize.evaluate(
        task, params, games=games, seed=seed, workers=workers, cluster=cluster, progress=True
    )
    if as_json:
        return options.print_json(asdict(found))
    rivals = f" against {', '.join(task.opponents)}" if task.opponents else ""
    who = subject.agent.name if subject.is_built_in else task.name
    print(f"{who} ({spec}){rivals}, {games:,} games")
    print(f"Score     {number(found.score)} {task.unit} (95%: {interval(found.score_ci)})")
    if found.win_rate_ci is not None:
        reach = " to ".join(map(percent, found.win_rate_ci))
        print(f"Win rate  {percent(found.win_rate)} (95%: {reach}; a draw counts half)")
    if found.failures:
        print(f"Failures  {found.failures:,} games are left out; the first: {found.first_failure}")
    if found.forfeits or found.rival_forfeits:
        print(f"Crashes   {who} in {found.forfeits:,} games, a rival in {found.rival_forfeits:,}")
    if found.games_per_cpu_second:
        print(f"Speed     {number(found.games_per_cpu_second)} games per CPU-second")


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
    from bottune import optimize
    from bottune.core.wording import with_interval
    from bottune.experiments.spec.players import assignments
    from bottune.experiments.spec.task_spec import Flags
    from bottune.experiments.tasks import load_spec
    from bottune.optimize.measure.sprt import BOUND, MODELS

    model = pick("Elo model", model, MODELS)
    choices = Flags(agent, against or (), against_weights, assignments("--set", sets), pool=False)
    subject = load_spec(target, choices)
    task = subject.measuring_task()
    if task.duels and not against and not against_weights:
        task.opponents = ()  # so that A and B meet each other
    found = optimize.compare(
        task,
        subject.params(a),
        subject.params(b),
        games=games,
        elo=elo,
        model=model,
        seed=seed,
        workers=workers,
        cluster=cluster,
        progress=True,
    )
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
    if any(found.forfeits) or found.rival_forfeits:
        others = f", an opponent in {found.rival_forfeits:,}" if task.opponents else ""
        print(f"Crashes  {a} in {found.forfeits[0]:,} games, {b} in {found.forfeits[1]:,}{others}")
