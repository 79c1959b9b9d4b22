"""ndcl(1): each command's help, with the variables and examples of the manual."""

import re
from collections.abc import Iterator
from pathlib import Path

from manual.commands import Entry, Interface

HEAD = r""".\" Written by tools/manual from `ndcl --help` and docs/. Edit those, not this file.
.TH NDCL 1 "" ndcl "User Commands"
.nh
.ad l
.SH NAME
ndcl \- n-dimensional arrays on any OpenCL device
.SH SYNOPSIS"""

TAIL = """.SH EXIT STATUS
0 for success, 1 for a failure (a file, variable or device), and 2 for a wrong call (an option, step
or axis). An error is one line on standard error.
.SH SEE ALSO
The manual, which is installed in
.IR share/doc/ndcl .
Its page
.I cli.md
has the details of steps and files."""


def roff(text: str) -> str:
    """Escapes what roff would obey or typeset, and makes Markdown's code bold."""
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("~", r"\(ti").replace("'", r"\(aq")
    text = re.sub(r"\[([^\]]*)\]\([\w.#\\-]+\)", r"\1", text)
    return re.sub(r"^\.", r"\\&.", re.sub(r"`([^`]*)`", r"\\fB\1\\fR", text))


def items(entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        yield f".TP\n\\fB{roff(entry.term)}\\fR" if entry.term else ".PP"
        yield roff(entry.text)


def lines(interface: Interface, docs: Path) -> Iterator[str]:
    yield HEAD
    for command in interface.commands:
        unbroken = re.sub(r" (?=[A-Z]+\])", r"\\~", roff(command.synopsis))
        yield f'.SY "ndcl {command.name}"\n\\&{unbroken}'
    yield f".SY ndcl\n{roff('--help | --version')}\n.YS"
    yield ".SH OPTIONS\nEach command takes these."
    yield from items(interface.common)
    yield ".SH COMMANDS"
    for command in interface.commands:
        yield f'.SS "ndcl {command.name}"\n{roff(command.summary)}.'
        yield from items(command.entries)

    yield ".SH ENVIRONMENT"
    rows = re.findall(
        r"^\| `(NDCL_\S+)` \| (.*) \|$", (docs / "cache.md").read_text(), re.MULTILINE
    )
    yield from items(
        [Entry("NDCL_DEVICE", "As `--device`, which wins."), *(Entry(*r) for r in rows)]
    )
    yield ".SH EXAMPLES\n.EX"
    page = (docs / "cli.md").read_text()
    for block in re.findall(r"^```sh\n(.*?)\n```", page, re.MULTILINE | re.DOTALL):
        yield from map(roff, block.splitlines())
    yield ".EE"
    yield TAIL


def man_page(interface: Interface, docs: Path) -> str:
    return "".join(f"{line}\n" for line in lines(interface, docs))
