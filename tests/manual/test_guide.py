"""The guide, followed as a reader would follow it."""

import os
from pathlib import Path

from package.conftest import SOURCE, library_directory, library_path, run
from pages import snippets_in


def blocks(language):
    guide = snippets_in(SOURCE / "docs/guide.md")
    return [snippet.text for snippet in guide if snippet.language == language]


def test_the_tour_builds_and_prints_what_the_guide_shows(prefix):
    Path("tour.c").write_text("".join(blocks("c")))
    installed = {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": library_directory(prefix) / "pkgconfig",
        "LD_LIBRARY_PATH": library_path(prefix),
    }
    shown = "".join(blocks("text"))
    building, shipping = blocks("sh")
    assert run("bash", "-ec", building, **installed) == shown
    run("bash", "-ec", shipping, **installed)

    # The last line once more, where nothing but the shipped directory can serve it.
    assert (
        run("bash", "-c", shipping.splitlines()[-1], NDCL_CACHE_DIR="empty", **installed) == shown
    )
