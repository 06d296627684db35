"""The manual pages and the completion, held to the programs' own help."""

import re
import subprocess

import pytest

from programs import ROOT, run

# What readline does for a Tab at the end of the line $1.
TAB = r"""
source /usr/share/bash-completion/bash_completion
source "$0"
compopt() { :; }
COMP_LINE=$1 COMP_POINT=${#1}
read -ra COMP_WORDS <<<"${1//=/ = }"
[[ $1 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
[[ $(complete -p "${COMP_WORDS[0]}") =~ -F\ ([^ ]+) ]] && "${BASH_REMATCH[1]}"
printf '%s\n' "${COMPREPLY[@]}"
"""

pytestmark = pytest.mark.slow


def options_in(text):
    return set(re.findall(r"^ {2,7}(?:-\w, )?(--[\w-]+)", text, re.MULTILINE))


@pytest.fixture
def commands(cli):
    """Each command's options."""
    listed = cli("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    names = [re.split("[A-Z]", line)[0].strip() for line in listed.splitlines()]
    assert {"info", "snapshot rename"} <= set(names)
    return {name: options_in(cli(*name.split(), "--help").stdout) for name in names}


@pytest.fixture
def window_options(build_dir):
    """Without those that only give more help."""
    return options_in(run(build_dir / "src" / "app" / "tidemark", "--help").replace("--help-", ""))


def render(page):
    """Each heading's text."""
    text = run("groff", "-ww", "-man", "-Tutf8", "-P-cbou", "-rLL=400n", page)
    assert "warning:" not in text and "@" not in text
    parts = re.split(r"^ {0,3}(\S.*)$", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2]))


def test_the_command_lines_page_has_every_command_with_its_options(build_dir, commands):
    page = render(build_dir / "data" / "tidemark-cli.1")
    for name, options in commands.items():
        text, = (text for heading, text in page.items() if (heading + " ").startswith(name + " "))
        shared = page["OPTIONS"] + (page["List options"] if "the list options" in text else "")
        assert options_in(text + shared) | {"--help"} == options, name


def test_the_windows_page_has_its_options(build_dir, window_options):
    assert options_in(render(build_dir / "data" / "tidemark.1")["OPTIONS"]) == window_options


@pytest.fixture
def complete(cli, tmp_path):
    def complete(line):
        script = ROOT / "data" / "completion" / line.split()[0]
        done = subprocess.run(["bash", "--norc", "-c", TAB, script, line], cwd=tmp_path, capture_output=True,
                              env={**cli.env, "PATH": f"{cli.program.parent}:{cli.env['PATH']}"}, text=True)
        assert done.stderr == ""
        return set(done.stdout.splitlines()) - {""}
    return complete


def test_commands_and_options_are_completed(complete, commands, window_options):
    assert complete("tidemark-cli ") == {name.split()[0] for name in commands} | {"--help", "--version"}
    assert complete("tidemark-cli snapshot re") == {"rename"}
    for name, options in commands.items():
        assert complete(f"tidemark-cli {name} -") == options, name
    assert complete("tidemark -") == window_options


def test_every_format_is_named_and_completed(cli, build_dir, complete, tmp_path):
    def suffixes_in(text):
        return set(re.findall(r"[( ](\.[a-z]+)[,)]", text))

    suffixes = suffixes_in(cli("--help").stdout)
    assert {".rmv", ".rgd", ".pickle", ".json"} <= suffixes
    assert suffixes_in(run(build_dir / "src" / "app" / "tidemark", "--help")) == suffixes
    for suffix in suffixes:
        (tmp_path / f"a{suffix}").touch()
    for program, line in ("tidemark", "tidemark "), ("tidemark-cli", "tidemark-cli info "):
        assert suffixes_in(render(build_dir / "data" / f"{program}.1")["DESCRIPTION"]) == suffixes
        assert complete(line) == {f"a{suffix}" for suffix in suffixes}


def test_files_and_programs_are_completed(complete, tmp_path):
    traces = {"a b.rmv", "c.RGD", "d.rmv.zst"}
    for name in *traces, "notes.txt":
        (tmp_path / name).touch()
    assert complete("tidemark ") == traces
    for line in "info ", "snapshot list --json ", "check x --baseline ":
        assert complete(f"tidemark-cli {line}") == traces, line
    assert complete("tidemark-cli export x --output n") == {"notes.txt"}
    assert complete("tidemark-cli record --output x -- tidemark-cl") == {"tidemark-cli"}
    assert complete("tidemark-cli resources x --limit ") == set()


@pytest.mark.parametrize("command, option", [("resources", "--heap"), ("resources", "--usage"),
                                             ("timeline", "--mode"), ("info", "--time-unit")])
def test_the_values_offered_are_those_that_the_program_takes(complete, cli, sample, command, option):
    refusal = cli(command, sample, option, "?", status=2).stderr
    taken = set(re.split(r", | or ", re.search(r"(?:one of:|must be) (.*)", refusal)[1]))
    assert complete(f"tidemark-cli {command} x {option} ") == taken


def test_values_are_completed_after_an_equals_sign_and_a_comma(complete):
    assert complete("tidemark-cli state x --at=p") == {"peak"}
    assert complete("tidemark-cli resources x --heap local,h") == {"local,host"}
