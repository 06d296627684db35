#!/usr/bin/env python3
"""Usage: fill-page.py PROGRAM TEMPLATE OUTPUT

Fills in the manual page of tidemark-cli from the program's own help, so that the two cannot differ.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

# A command with this option makes a list, and has all the options that go with that.
LIST_OPTION = "--sort"
# Its flag, the name of its value, and its text.
Option = tuple[str, str, str]


def ask(program: str, *words: str) -> str:
    return subprocess.run([program, *words], env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": ""},
                          stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("…", "...")
    text = re.sub(r"[^\0-\x7f]", lambda found: rf"\[u{ord(found[0]):04X}]", text)
    return re.sub(r"^(?=[.'])", r"\\&", text)


class Command:
    def __init__(self, program: str, name: str, summary: str) -> None:
        text = ask(program, *name.split(), "--help")
        self.name, self.summary = name, summary
        self.operands = re.findall(r"\[OPTION…\] ?(.*)", text)[0]
        self.options = re.findall(r"^  (--[\w-]+)(?:=(\S+))? +(.*)$", text, re.MULTILINE)

    def has(self, flag: str) -> bool:
        return any(option[0] == flag for option in self.options)


def shared_options(commands: list[Command]) -> list[Option]:
    return [option for option in commands[0].options if all(option in other.options for other in commands)]


def describe_options(options: Iterable[Option]) -> Iterator[str]:
    for flag, value, text in options:
        yield ".TP"
        yield rf"\fB{escape(flag)}\fR" + (rf" \fI{escape(value)}\fR" if value else "")
        yield escape(text) + "."


def describe_command(command: Command, common: list[Option], for_lists: list[Option]) -> Iterator[str]:
    is_list = command.has(LIST_OPTION)
    yield f'.SS "{escape(command.name)} {escape(command.operands)}"'
    yield escape(command.summary) + "."
    if is_list:
        yield "It takes the list options."
    yield from describe_options(option for option in command.options
                                if option not in common and not (is_list and option in for_lists))


def main(program: str, template: str, output: str) -> None:
    listed = ask(program, "--help").split("Commands:\n")[1].split("\n\n")[0]
    commands = [Command(program, *found) for found in re.findall(r"^  ([a-z -]+?) +([A-Z].*)$", listed, re.M)]
    common = shared_options(commands)
    for_lists = [option for option in shared_options([each for each in commands if each.has(LIST_OPTION)])
                 if option not in common]
    parts: dict[str, Iterable[str]] = {
        "VERSION": [ask(program, "--version").split()[1]],
        "COMMANDS": [line for each in commands for line in describe_command(each, common, for_lists)],
        "COMMON_OPTIONS": describe_options(common),
        "LIST_OPTIONS": describe_options(for_lists),
    }
    Path(output).write_text(re.sub(r"@(\w+)@", lambda found: "\n".join(parts[found[1]]),
                                   Path(template).read_text()))


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), *sys.argv[2:])
