"""The pages name only what exists."""

import re

import pytest
from manual.reference import anchor
from package.conftest import SOURCE
from pages import PAGES, snippets_in


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text(), re.MULTILINE)
    assert sorted(listed) == [page.name for page in PAGES[1:]]


def test_each_example_is_linked_from_a_page():
    text = "".join(page.read_text() for page in PAGES)
    examples = [str(file.relative_to(SOURCE / "docs")) for file in SOURCE.glob("docs/examples/**/*.*")]
    assert [name for name in examples if name not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for path, place in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        is_installed = target.resolve().is_relative_to(SOURCE / "docs")
        assert is_installed or page == PAGES[0], f"{path} is not installed with the manual"
        if place:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert place in map(anchor, headings), f"{path}#{place}"


def names_in(*patterns):
    files = (file for pattern in patterns for file in SOURCE.glob(pattern))
    return {
        name
        for file in files
        for name in re.findall(r"(?<![\w#])(?:ndcl|NDCL)_\w+", file.read_text())
    }


def test_functions_constants_and_variables_are_those_of_the_code():
    code = names_in(
        "include/*",
        "lib/**/*.c",
        "CMakeLists.txt",
        "tools/CMakeLists.txt",
        "tools/check",
        "tests/support/**/*.[ch]",
    )
    # A table's heading may give the beginning that its names share.
    beginnings = {name[: name.rindex("_") + 1] for name in code}
    assert names_in("README.md", "docs/*.md") - code - beginnings == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_paths_in_the_source_tree_exist(page):
    paths = re.findall(r"`((?:cl|include|lib|tests|tools)/[\w./-]+)", page.read_text())
    assert [path for path in paths if not (SOURCE / path).exists()] == []


def test_excerpts_are_in_the_files_that_they_name():
    """An excerpt is a block of text whose first line is a comment that holds a path."""
    blocks = [snippet.text for page in PAGES for snippet in snippets_in(page)]
    excerpts = [found for text in blocks if (found := re.match(r"// (\S+/\S+)\n((?s:.*))", text))]
    assert excerpts
    assert [found[1] for found in excerpts if found[2] not in (SOURCE / found[1]).read_text()] == []
