"""What the ndcl command says of itself."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Entry:
    """An indented item of `--help`, or with no term, a remark between them."""

    term: str
    text: str

    @property
    def options(self) -> list[str]:
        return re.findall(r"(?:^|, )(--?[\w-]+)", self.term)

    @property
    def value(self) -> str:
        """The name of an option's value, such as FILE."""
        return found[1] if (found := re.search(r" ([A-Z]+)$", self.term)) else ""

    @property
    def words(self) -> list[str]:
        """The literal operands, each with "=" if it needs an argument."""
        found = re.match(r"([a-z][\w.-]*)(=?)", self.term)
        if not found:
            return []
        others = self.text.partition("likewise ")[2].split()
        return [word + found[2] for word in [found[1], *others]]


@dataclass
class Command:
    name: str
    synopsis: str
    summary: str
    entries: list[Entry]

    @property
    def words(self) -> list[str]:
        return [word for entry in self.entries for word in entry.words]


def read_entries(lines: list[str]) -> list[Entry]:
    """Terms begin in column 2, and their texts in column 20: on the next line, if need be."""
    entries: list[Entry] = []
    for line in filter(None, lines):
        is_remark = line[0] != " "
        if line.startswith("   ") or (is_remark and entries and not entries[-1].term):
            entries[-1].text = f"{entries[-1].text} {line.strip()}".strip()
        elif is_remark:
            entries.append(Entry("", line))
        elif line[19:20] == " ":
            entries.append(Entry(line[2:20].strip(), line[20:]))
        else:
            entries.append(Entry(line.strip(), ""))
    return entries


class Interface:
    def __init__(self, program: Path) -> None:
        self.program = program
        names = re.findall(r"^  (\S+)", self.ask("--help"), re.MULTILINE)
        self.commands = [self.read_command(name) for name in names]
        first, *rest = self.commands
        self.common = [entry for entry in first.entries if all(entry in c.entries for c in rest)]
        for command in self.commands:
            command.entries = [entry for entry in command.entries if entry not in self.common]
        # The values that options may take, where they are few.
        self.choices = {
            "--types": self.choices_of("precompile", "--types"),
            "--ops": self.choices_of("precompile", "--ops"),
            "--device": ["gpu", "cpu", "rank"],
        }
        for entry in (entry for command in self.commands for entry in command.entries):
            if entry.value and (found := re.search(r": ((\w+, )+\w+ or \w+)$", entry.text)):
                self.choices[entry.options[-1]] = re.split(", | or ", found[1])

    def ask(self, *arguments: str) -> str:
        done = subprocess.run(
            [self.program, *arguments], capture_output=True, text=True, check=False
        )
        return done.stdout + done.stderr

    def read_command(self, name: str) -> Command:
        usage, _, summary, *details = self.ask(name, "--help").splitlines()
        synopsis = usage.removeprefix(f"Usage: ndcl {name}").strip()
        return Command(name, synopsis, summary.rstrip("."), read_entries(details))

    def choices_of(self, command: str, option: str) -> list[str]:
        return self.ask(command, option, "?").split("choose from")[1].split()

    def options_of(self, command: Command) -> list[Entry]:
        every = [*command.entries, *self.common, Entry("--help", "describe the command")]
        return [entry for entry in every if entry.options]
