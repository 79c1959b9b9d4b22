"""Rewrites the derived files. The build's target `manual` runs this with a fresh ndcl."""

import sys
from pathlib import Path

from manual import completions
from manual.commands import Interface
from manual.man_page import man_page
from manual.reference import reference

SOURCE = Path(__file__).resolve().parents[2]


def derived_files(interface: Interface) -> dict[str, str]:
    """They are checked in, so that a build needs no Python, and need not run what it built."""
    return {
        "docs/reference.md": reference(SOURCE / "include"),
        "tools/cli/share/ndcl.1": man_page(interface, SOURCE / "docs"),
        "tools/cli/share/ndcl.bash": completions.bash(interface),
        "tools/cli/share/ndcl.zsh": completions.zsh(interface),
        "tools/cli/share/ndcl.fish": completions.fish(interface),
    }


if __name__ == "__main__":
    for name, text in derived_files(Interface(Path(sys.argv[1]))).items():
        (SOURCE / name).write_text(text)
