"""man_page.py PROGRAM OUT: writes the manual page, with the commands and flags that the program's --help lists."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    """A command, an argument or a flag."""

    name: str
    meaning: str


@dataclass(frozen=True)
class Help:
    usage: str
    arguments: list[Entry]
    commands: list[Entry]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def read_help(*command: str) -> Help:
    text = output_of(*command, "--help")
    usage = re.findall(r"^Usage: (.*)", text, re.MULTILINE)[0]
    sections: dict[str, list[Entry]] = {}
    for heading, body in re.findall(r"^(\w+):\n((?: .*\n)+)", text, re.MULTILINE):
        # A long name has its meaning on the next line.
        rows = re.findall(r"^  (\S.*?)(?:  +|\n {3,}|(?<=^.{29}) )(\S.*)", body, re.MULTILINE)
        sections[heading] = [Entry(name.replace(" REQUIRED", ""), meaning) for name, meaning in rows]
    return Help(usage, sections.get("Positionals", []) + sections["Options"], sections.get("Commands", []))


def escaped(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return r"\&" + re.sub(r"`(.*?)`", r"\\fB\1\\fR", text)


def described(entries: list[Entry]) -> str:
    lines = []
    for entry in entries:
        name, _, value = entry.name.partition(" ")
        names = escaped(name.replace(",", ", "))
        lines += [".TP", rf"\fB{names}\fR \fI{escaped(value)}\fR", escaped(entry.meaning) + "."]
    return "\n".join(lines)


def main(program: str, out: str) -> None:
    viewer = read_help(program)
    commands = {command: read_help(program, command.name) for command in viewer.commands}
    sections = []
    for command, its_help in commands.items():
        shared = [entry for entry in its_help.arguments if entry in viewer.arguments and entry.name.startswith("--")]
        sections += [f".SS {command.name}", escaped(command.meaning) + "."]
        if shared:
            names = ", ".join(f"`{entry.name.split()[0]}`" for entry in shared)
            sections.append(escaped(f"It takes {names} as above, and these:"))
        sections.append(described([entry for entry in its_help.arguments if entry not in shared]))

    usages = [viewer.usage.replace(" [COMMAND]", "")] + [its_help.usage for its_help in commands.values()]
    parts = {
        "VERSION": output_of(program, "--version").strip(),
        "SYNOPSIS": "\n.br\n".join(escaped(re.sub(r"^([a-z ]+) ", r"`\1` ", usage)) for usage in usages),
        "OPTIONS": described(viewer.arguments),
        "COMMANDS": "\n".join(sections),
    }
    template = Path(__file__).with_name("raylume.1.in").read_text(encoding="utf-8")
    Path(out).write_text(re.sub(r"@(\w+)@", lambda found: parts[found[1]], template), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
