"""Exports to paste into a submission."""

import shutil
import subprocess

import numpy as np
import pytest

from bottune.core.weights import WeightFile, WeightSet
from bottune.experiments.cli import run

TEXT = "a \"b\" 'c'; $(exit) \\ ??/ é\n1"
NUMBERS = {
    "greed": 0.1 + 0.2,
    "tiny": 5e-324,
    "huge": -1.2345678901234567e300,
    "whole": 3.0,
    "KingAttack[2]": -7,
    "KingAttack_2": 2**52 + 1,
    "default": 1e-5,
    "2 */ \\": 4,
}
VALUES = NUMBERS | {"style": TEXT, "fast": True}


@pytest.fixture
def export(tmp_path):
    def export(form, params=VALUES, code=0):
        WeightFile("my\ntask \\", "custom", 1, [WeightSet({}, params)]).write(tmp_path / "w.json")
        output = tmp_path / form
        assert (
            run(["export", str(tmp_path / "w.json"), "--format", form, "-o", str(output)]) == code
        )
        return output

    return export


def test_python_round_trips(export):
    found = {}
    exec(export("python").read_text(), found)
    assert repr(found["PARAMS"]) == repr(VALUES)


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_cpp_compiles_and_round_trips(export, tmp_path):
    program = f"""{export("cpp").read_text()}
#include <cstdio>
int main() {{
    using namespace params;
    std::printf("%a %a %a %a %d %lld %a %d %d %s", greed, tiny, huge, whole, KingAttack_2_,
                KingAttack_2, default_, p_2, fast, style);
}}
"""
    flags = ["-std=c++11", "-Wall", "-Werror", "-x", "c++", "-", "-o", tmp_path / "bot"]
    subprocess.run(["g++", *flags], input=program.encode(), check=True)
    *numbers, fast, style = subprocess.check_output(tmp_path / "bot").decode().split(" ", 9)
    read = [float.fromhex(each) if "x" in each else int(each) for each in numbers]
    assert (repr(read), fast, style) == (repr(list(NUMBERS.values())), "1", TEXT)


def test_env_round_trips_through_a_shell(export):
    script = '. "$0"; printf "%s|" "$greed" "$KingAttack_2_" "$fast" "$style"'
    echoed = subprocess.check_output(["sh", "-c", script, export("env")]).decode()
    assert echoed == f"0.30000000000000004|-7|true|{TEXT}|"


ARRAYS = {
    "table": [[1, -2, 3], [4, 5, 2**40]],
    "net": np.random.default_rng(0).normal(size=(2, 2, 30)).tolist(),
}


def test_arrays_round_trip_in_every_format(export):
    found = {}
    exec(export("python", ARRAYS).read_text(), found)
    assert repr(found["PARAMS"]) == repr(ARRAYS)
    last = repr(ARRAYS["net"][1][1][29])
    assert {"table_0_1=-2", f"net_1_1_29={last}"} < set(export("env", ARRAYS).read_text().split())
    lines = export("openbench", ARRAYS).read_text().splitlines()
    assert (lines[1], lines[-1], len(lines)) == ("table[0][1], -2", f"net[1][1][29], {last}", 126)


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_cpp_holds_arrays_and_names_that_may_be_macros(export, capsys):
    header = export("cpp", ARRAYS | {"ERANGE": 5, "M_SQRT2": [1.5], "_LP64": 1}).read_text()
    assert "ERANGE is also ERANGE_, M_SQRT2 is also M_SQRT2_" in capsys.readouterr().err
    arrays = f"table[1][2] == 1LL << 40 && net[1][0][7] == {ARRAYS['net'][1][0][7]!r}"
    for includes, claim in [
        ("#include <cmath>\n#include <cerrno>", f"ERANGE_ == 5 && M_SQRT2_[0] == 1.5 && {arrays}"),
        ("", "ERANGE == 5"),
    ]:
        program = f'{includes}\n{header}using namespace params;\nstatic_assert({claim}, "");\n'
        flags = ["-std=c++11", "-Wall", "-Werror", "-fsyntax-only", "-x", "c++", "-"]
        subprocess.run(["g++", *flags], input=program.encode(), check=True)


def test_env_spares_the_shell_and_names_what_it_renames(export, capsys):
    names = {"PATH": 3, "UID": 2, "TERM": 1, "king.attack": 7, "king_attack": 8, "t": [[1, 2]]}
    lines = export("env", names).read_text().split()
    assert lines[:5] == ["PATH_=3", "UID_=2", "TERM=1", "king_attack_=7", "king_attack=8"]
    warnings = capsys.readouterr().err
    for text in ("'PATH' is PATH_", "'UID' is UID_", "'king.attack' is king_attack_", ": TERM."):
        assert text in warnings
    assert ("t_0_0" in warnings, "t_0_1" in warnings) == (True, False)


def test_openbench_gives_name_and_value(export):
    rows = [line.split(", ") for line in export("openbench", NUMBERS).read_text().splitlines()]
    assert rows == [[name, repr(value)] for name, value in NUMBERS.items()]


@pytest.mark.parametrize(
    ("form", "value"), [("openbench", "a,b"), ("cpp", [[1], 2]), ("env", None)]
)
def test_a_value_that_the_format_cannot_hold_is_refused(export, form, value):
    assert not export(form, {"x": value}, code=2).exists()
