"""Configs and other tools' parameter lists, as people really save them."""

import codecs
import json
from pathlib import Path

import pytest

from bottune.core.errors import InputError
from bottune.core.parameters import Choice, Integer, Real
from bottune.experiments.external.parameter_lists import read_parameter_list
from bottune.experiments.tasks import load_spec

SAVED = {
    "clean": str.encode,
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "stray spaces": lambda text: text.replace("\n", " \t\n  ").replace(",", " , ").encode(),
    "exponents": lambda text: text.replace("0.00001", "1e-5").encode(),
}
PLAIN = {"King[2]": Integer(30, 0, 100), "rate": Real(0.5, 0.00001, 1)}
LISTS = {
    "openbench": (
        "King[2], int, 30.0, 0.0, 100.0, 5, 0.002\nrate, float, 0.5, 0.00001, 1, 0.1, 0.002\n",
        PLAIN,
    ),
    "fishtest": ("King[2],30,0,100,2.5,0.0020\nrate,0.5,0.00001,1,0.1,0.002\n", PLAIN),
    "spreadsheet": ('"King[2]";30;0;100;2;1\n;;;;;\nrate\t0.5\t0.00001\t1\t1\t1\n', PLAIN),
    "weather-factory": (
        '{\n"King[2]": {"value": 30, "min_value": 0, "max_value": 100, "step": 5},\n'
        '"rate": {"value": 0.5, "min_value": 0.00001, "max_value": 1, "step": 0.1}\n}',
        PLAIN,
    ),
    "irace": (
        '# name switch type values\nants "--ants " i (5, 15) # how many, roughly\n'
        'rate "--rate=" r,log (0.00001, 0.1)\nkind "--" c (as, "a#b", "x)")\n'
        'level "-O" o (low, mid, high)\n',
        {
            "ants": Integer(10, 5, 15),
            "rate": Real(0.001, 0.00001, 0.1, log=True),
            "kind": Choice("as", ["as", "a#b", "x)"]),
            "level": Choice("mid", ["low", "mid", "high"]),
        },
    ),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("tool", LISTS)
def test_parameter_lists_import_as_they_are(tmp_path, tool, saved):
    text, wanted = LISTS[tool]
    (path := tmp_path / "list").write_bytes(SAVED[saved](text))
    assert {entry.name: entry.parameter for entry in read_parameter_list(path)} == wanted


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('a "" c (x, y)\n\nb "" r (0, 1) | a == "x"', "line 3: conditions are not supported"),
        ('a "" i (1, 9)\nb "" i (1, "a")', "line 2: a range must be two numbers"),
        ('a "" i (1, 9)\n[forbidden]\na == 2', "line 2: sections such as [forbidden]"),
        ('a "" q (1, 9)', "line 1: unknown type 'q'"),
        ('a "" r,log (0, 9)', "line 1: a log scale cannot reach 0"),
        ("a,1,0,2,1,1\nb,1,0,2,1", "line 2: 5 fields are not fishtest's"),
        ("a,1,0,2,1,1\na,1,0,2,1,1", "line 2: a is listed twice"),
        ("a, float, 0,5, 0, 1, 1, 1", "line 1: 8 fields are not OpenBench's"),
        ("a, int, 7, 0, 2, 1, 1", "line 1: 7 is out of bounds"),
        ("a, int, nan, 0, 2, 1, 1", "line 1: 'nan' is not a finite number"),
        ('{\n"a": {"value": 1, "min_valeu": 0}}', "line 2: unknown key 'min_valeu'; did you mean"),
        ('{\n"a": 3}', "line 2: a has no value"),
        ("My list\na,1,0,2,1,1", "line 1: 'My list' is no parameter of"),
        ("# nothing\n", "lists no parameters"),
    ],
)
def test_what_is_not_supported_is_refused_with_its_line(tmp_path, text, fault):
    (path := tmp_path / "list.txt").write_text(text)
    with pytest.raises(InputError) as refusal:
        read_parameter_list(path)
    assert str(refusal.value).startswith(str(path))
    assert fault in str(refusal.value)


def test_a_config_changes_and_extends_its_list(project):
    project.write("list", LISTS["fishtest"][0])
    more = "rate = { frozen = true }\nx = { start = 1, low = 0, high = 2 }"
    project.referee("echo 1", "parameter_list = 'list'", parameters=more)
    assert dict(load_spec(project.toml).space) == PLAIN | {
        "rate": Real(0.5, 1e-5, 1, frozen=True),
        "x": Real(1, 0, 2),
    }
    project.referee("echo 1", "parameter_list = 'list'", parameters="rat = { frozen = true }")
    assert "did you mean 'rate'" in project.eval().refusal


@pytest.mark.parametrize("saved", SAVED)
def test_configs_and_weights_read_like_clean_ones(project, saved):
    project.referee("echo $2", parameters="x = { start = 0.00001, low = 0, high = 1 }")
    project.write("my.toml", SAVED[saved](Path(project.toml).read_text()))
    assert project.eval().json["score"] == 1e-5
    weights = {"format": 1, "task": "my", "agent": "custom", "agent_version": 1}
    text = json.dumps(weights | {"sets": [{"params": {"x": 0.25}}]}, indent=1)
    assert (
        project.eval("--weights", project.write("w.json", SAVED[saved](text))).json["score"] == 0.25
    )


ECHO = "command = ['echo', 'W']\nresult = 'wld'"
PLAYERS = "command = ['echo', '{players}']\nresult = 'wld'"


@pytest.mark.parametrize(
    ("task", "fault"),
    [
        (f"{ECHO}\ntimout = 3", "line 4: task: unknown key 'timout'; did you mean 'timeout'?"),
        (f"{ECHO}\nResult = 'json'", "line 3: task: result is given twice"),
        (f"{ECHO}\ntimeout = 0", "line 4: task.timeout: input should be greater than 0"),
        (f"{ECHO}\ntimeout = nan", "line 4: task.timeout"),
        (f"{ECHO}\nplayers = 5", "line 4: task.players"),
        (f"{ECHO}\npython = 'a.py:f'", "line 2: task.command: give either"),
        (f"{ECHO}\nopponents = ['a']", "line 4: task.opponents: the command never uses it"),
        (f"{ECHO}\nself_play = 0.5", "it needs a bot with {params}"),
        (f"{ECHO}\nwatch = ['*.c']", "line 4: task.watch: no file"),
        (f"{ECHO}\nrunner = 'klop'", "did you mean 'clop'?"),
        ("command = 'echo W'", "line 2: task.command: 'echo W' is no list of arguments"),
        ("command = ['echo W']\nresult = 'wld'", "give each argument its own string"),
        ("command = ['echo']", "line 1: task.result: it is missing"),
        ("command = ['echo']\nresult = 'number'", "task.direction: it is missing"),
        ("command = ['echo', '{p.y}']\nresult = 'wld'", "did you mean '{p.x}'?"),
        (PLAYERS, "task.bot: it is missing"),
        (f"{PLAYERS}\nbot = 'me'", "there is nobody to play"),
        (f"{PLAYERS}\nbot = './me {{params}}'", "line 4: task.bot: there is no ./me"),
        (f"{PLAYERS}\nbot = 'me \"{{params}}'", "unclosed quote"),
    ],
)
def test_a_faulty_task_names_the_file_line_and_cause(project, task, fault):
    project.config(task)
    refusal = project.tune().refusal
    assert "my.toml" in refusal
    assert fault in refusal


@pytest.mark.parametrize(
    ("parameters", "fault"),
    [
        ("'a[1]' = { start = 1, lo = 0, high = 2 }", "line 5: parameters.a[1]: unknown key 'lo'"),
        ("[parameters.a]\nstart = 1\nhihg = 2", "line 7: parameters.a: unknown key 'hihg'"),
        ("a = { start = 5, low = 0, high = 2 }", "line 5: parameters.a: 5.0 is out of bounds"),
        ("a = { start = 0,5 }", "line 5"),
        ("", "line 4: parameters: there are none"),
    ],
)
def test_a_faulty_parameter_names_its_line(project, parameters, fault):
    project.config(ECHO, parameters)
    assert fault in project.tune().refusal
