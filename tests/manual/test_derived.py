"""The reference, the man page and the completions are current, complete, and work."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from manual.__main__ import derived_files
from manual.commands import Interface
from package.conftest import BUILD, SOURCE, run
from pages import HEADERS, NDCL, snippets_in

INTERFACE = Interface(NDCL)
DERIVED = derived_files(INTERFACE)


@pytest.mark.parametrize("name", DERIVED)
def test_a_derived_file_is_current(name):
    if (SOURCE / name).read_text() != DERIVED[name]:
        pytest.fail(f"{name} is stale; run: cmake --build {BUILD} --target manual", pytrace=False)


def test_the_reference_has_a_heading_for_each_function_type_and_macro_and_shows_each_member():
    reference = DERIVED["docs/reference.md"]
    headings = set(re.findall(r"\w+", " ".join(re.findall("^#### .*", reference, re.MULTILINE))))
    text = "".join(header.read_text() for header in HEADERS)
    macros = set(re.findall(r"#define (NDCL_\w+)", text)) - set(re.findall(r"#ifndef (\w+)", text))
    types = set(re.findall(r"\b(?:struct|enum) (ndcl_\w+) (?:\{\n(?!.*\[count\])|\w+;)", text))
    record = (SOURCE / "tests/package/abi.txt").read_text()
    functions = set(re.findall(r"^(?:function|typedef) (\w+)", record, re.MULTILINE))
    assert (macros | types | functions) - headings == set()
    members = re.findall(r"^(?:enum|field) (?:\w+\.)*(\w+):", record, re.MULTILINE)
    assert set(members) - set(re.findall(r"\w+", reference)) == set()


def test_help_has_an_entry_for_each_option_that_a_command_parses_and_no_other():
    unseen = {command.name: command for command in INTERFACE.commands}
    for source in SOURCE.glob("tools/**/*.c"):
        text = source.read_text()
        if defined := re.search(r'^const command \w+ = \{\s*\.name = "(\w+)"', text, re.MULTILINE):
            command = unseen.pop(defined[1])
            parsed = re.findall(r"""\{"([\w-]+)",(?: '(.)',)? \.(?:value|flag) =""", text)
            expected = [[f"-{letter}"] * len(letter) + [f"--{name}"] for name, letter in parsed]
            assert sorted(e.options for e in command.entries if e.options) == sorted(expected)
    assert not unseen


def test_the_synopses_in_the_manual_are_those_of_help():
    shown = next(snippets_in(SOURCE / "docs/cli.md")).text.splitlines()
    usages = [f"ndcl {command.name} {command.synopsis}".strip() for command in INTERFACE.commands]
    assert shown and set(shown) - set(usages) == set()


def words_of(name):
    return next(command.words for command in INTERFACE.commands if command.name == name)


def test_each_step_and_each_family_of_workloads_is_offered():
    steps = INTERFACE.ask("run", "in.npy", "spin").split("the steps are")[1].split()
    assert sorted(word.rstrip("=") for word in words_of("run")) == sorted(steps)
    catalogue = (SOURCE / "tools/bench/workloads/catalogue.c").read_text()
    families = set(re.findall(r'\{"(\w+)\.', catalogue))
    assert families and families - set(words_of("bench")) == set()


def test_the_man_page_typesets_without_a_warning(prefix):
    command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/ndcl.1"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    for text in ["ndcl cache path |", "slice=0,:,::-1", "-o, --output FILE", "NDCL_CACHE_MAX"]:
        assert text in done.stdout


# What is typed before a tab, and what its last word becomes.
COMPLETIONS = [
    ("prec", "precompile"),
    ("--device gpu cache ver", "verify"),
    ("cache prune --m", "--max"),
    ("devices --device ra", "rank"),
    ("precompile --types f32,c1", "f32,c128"),
    ("precompile --types=c1", "--types=c128"),
    ("precompile --ops weighted_", "weighted_sum"),
    ("precompile --manifest sam", "sample.npy"),
    ("run sam", "sample.npy"),
    ("run sample.npy nanmea", "nanmean"),
    ("run sample.npy resh", "reshape="),
    ("run sample.npy flip -o sam", "sample.npy"),
    ("source --vendor nv", "nvidia"),
    ("bench random.p", "random.permute"),
]


def after_tabs(shell, setup, cases):
    """Types each line into an interactive shell, where ndcl notes its last argument."""
    Path("sample.npy").touch()
    lines = [setup, 'ndcl() { for last; do :; done; echo "$last" >> typed; }']
    lines += [*(f"ndcl {typed}\t" for typed, _ in cases), "exit\n"]
    keyboard, terminal = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "HOME": str(Path.cwd()), "TERM": "dumb"}
    with subprocess.Popen(
        ["timeout", "--foreground", "--signal=KILL", "300", *shell],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        env=environment,
        start_new_session=True,
    ):
        os.close(terminal)
        os.write(keyboard, "\n".join(lines).encode())
        with pytest.raises(OSError):  # That is how a terminal says that the shell has gone.
            while os.read(keyboard, 4096):
                pass
    os.close(keyboard)
    return [word.rstrip(",") for word in Path("typed").read_text().splitlines()]


def test_bash_completes(prefix):
    cases = [
        *COMPLETIONS,
        ("run a cast=c1", "cast=c128"),
        ("run a matmul=sam", "matmul=sample.npy"),
        ("run a mask=sam", "mask=sample.npy"),
    ]
    cases += [("run a sum=nanme", "sum=nanme"), ("devices sam", "sam")]
    setup = f". {prefix}/share/bash-completion/completions/ndcl"
    assert after_tabs(["bash", "--norc", "-i"], setup, cases) == [word for _, word in cases]


def test_zsh_completes(prefix):
    setup = f"fpath=({prefix}/share/zsh/site-functions $fpath); autoload compinit; compinit -uD"
    assert after_tabs(["zsh", "-fi"], setup, COMPLETIONS) == [word for _, word in COMPLETIONS]


def test_fish_completes(prefix):
    Path("sample.npy").touch()
    lines = ["function ndcl; end", f"source {prefix}/share/fish/vendor_completions.d/ndcl.fish"]
    lines += [f"complete -C 'ndcl {typed}'" for typed, _ in COMPLETIONS]
    offered = run("fish", "--no-config", "-c", "\n".join(lines), HOME=Path.cwd()).splitlines()
    assert [line.split("\t")[0] for line in offered] == [word for _, word in COMPLETIONS]
