"""docs/reference.md: the public headers, paragraph by paragraph, as Markdown."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

INTRODUCTION = """\
<!-- Written by tools/manual from include/. Edit the headers, not this file. -->
# API reference

Each public name, in the order of its header. [guide.md](guide.md) shows them at work.
"""

# What only a compiler needs: the C++ and fallback branches, the guard, and the includes.
PLUMBING = re.compile(
    r"^#ifdef __cplusplus\n.*?^#(else|endif)\n|^#else\n.*?^#endif\n|^#ifndef (\w+)\n#define \2\n"
    r"|^#(if |include|endif)[^\n]*\n",
    re.MULTILINE | re.DOTALL,
)
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
DECLARED = re.compile(
    r"^(?:#define|\}|typedef struct \w+(?= \w+;)|struct) (\w+)|^(?:NDCL_API|typedef) [^;(){]*?(\w+)\(",
    re.MULTILINE,
)


def uncomment(comment: str) -> str:
    lines = re.sub(r"^/\*\*? ?|\s*\*/$", "", comment)
    return re.sub(r"^ \*( |$)", "", lines, flags=re.MULTILINE).strip("\n")


def as_markdown(comment: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\n(?! )|(?<![;}])\n\n", uncomment(comment)):
        if paragraph.startswith("    "):
            yield f"```c\n{textwrap.dedent(paragraph)}\n```"
            continue
        # The first alternative passes over what is code already.
        code = r"`[^`]*`|(<[\w/.]+>|\b(?:ndcl|NDCL)_\w+(?:\((?:[^()]|\([^()]*\))*\))?)"
        paragraph = re.sub(code, lambda found: f"`{found[1]}`" if found[1] else found[0], paragraph)
        yield re.sub(r"docs/(\w+\.md)", r"[\1](\1)", paragraph)


def without_export(code: str) -> str:
    def realign(function: re.Match[str]) -> str:
        return function[1].replace("\n" + " " * len("NDCL_API "), "\n")

    return re.sub(r"^NDCL_API ([^;]*;)", realign, code, flags=re.MULTILINE)


def paragraphs_of(header: Path) -> list[str]:
    """A blank line inside a comment or braces does not end a paragraph."""
    text = PLUMBING.sub("", header.read_text())
    return [each.strip() for each in re.split(r"\n\n+(?=\S)", text) if each.strip()]


def describe(header: Path) -> Iterator[str]:
    yield f"## {header.name}"
    for paragraph in paragraphs_of(header):
        if section := re.fullmatch(r"/\* -+ (.*?) -+ \*/", paragraph):
            yield f"### {section[1]}"
            continue
        comment = found[0] if (found := COMMENT.match(paragraph)) else ""
        if code := paragraph.removeprefix(comment).strip():
            yield "#### " + ", ".join("".join(name) for name in DECLARED.findall(code))
            yield f"```c\n{without_export(code)}\n```"
        if comment:
            yield from as_markdown(comment)


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def contents(parts: list[str]) -> Iterator[str]:
    yield "| Header | Topic | Functions |\n|---|---|---|"
    rows: dict[tuple[str, str], list[str]] = {}
    header = topic = ""
    for part, following in pairwise(parts):
        level, _, title = part.partition(" ")
        if level == "##":
            header, topic = f"[{title}](#{anchor(title)})", ""
        elif level == "###":
            topic = title
        elif level == "####" and not following.startswith(("```c\ntypedef", "```c\n#")):
            names = [name for name in title.split(", ") if name.startswith("ndcl_")]
            links = [f"[{name.removeprefix('ndcl_')}](#{anchor(title)})" for name in names]
            rows.setdefault((header, topic), []).extend(links)
    for (header, topic), links in rows.items():
        yield f"| {header} | {topic} | {', '.join(links)} |"


def reference(include: Path) -> str:
    parts = [part for header in sorted(include.glob("*.h")) for part in describe(header)]
    return "\n".join([INTRODUCTION, *contents(parts), "", "\n\n".join(parts), ""])
