"""The manual's pages, and the snippets in them and in the headers."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from package.conftest import BUILD, SOURCE, run

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
HEADERS = sorted(SOURCE.glob("include/*.h"))
NDCL = BUILD / "ndcl"


@dataclass
class Snippet:
    file: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.file.name}:{self.line}"


def snippets_in(file):
    text = file.read_text()
    if file.suffix == ".h":
        pattern = r"^ \*()\n((?: \*     .*\n)(?: \*     .*\n| \*\n)*)"
    else:
        pattern = r"^ *```(\w*)\n((?s:.*?))^ *```$"
    for found in re.finditer(pattern, text, re.MULTILINE):
        line = text.count("\n", 0, found.start(2)) + 1
        if file.suffix == ".h":
            yield Snippet(file, line, "c", re.sub(r"^ \*", "", found[2], flags=re.MULTILINE))
        else:
            yield Snippet(file, line, found[1], textwrap.dedent(found[2]))


def compile_c(text, *options):
    """Fragments may leave variables unused, and nothing else."""
    Path("snippet.c").write_text(text)
    strict = "-std=c11 -pedantic-errors -Wall -Wextra -Werror -Wno-unused -Wno-unused-parameter"
    folders = [f"-I{SOURCE}/include", f"-I{Path(__file__).parent}"]
    run("cc", "snippet.c", *strict.split(), *folders, *options)


def run_c(text):
    """The output of a whole program."""
    compile_c(text, f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lndcl")
    return run("./a.out")
