"""Each snippet is found and checked by its language, so a new one needs no registering."""

import os
import re
import shlex
import shutil
import subprocess
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest
from package.conftest import BUILD, SOURCE, run
from pages import HEADERS, NDCL, PAGES, compile_c, run_c, snippets_in

# The guide is run whole, and the reference repeats the headers.
SOURCES = [page for page in PAGES if page.name not in ("guide.md", "reference.md")] + HEADERS
SNIPPETS = [snippet for file in SOURCES for snippet in snippets_in(file)]
SAMPLE = Path("/usr/share/ferret-vis/data/coads_climatology.cdf")


def each(language, holding=""):
    chosen = [s for s in SNIPPETS if s.language == language and re.search(holding, s.text)]
    assert chosen, "pytest would skip a test without cases"
    return pytest.mark.parametrize("snippet", chosen, ids=str)


def test_no_snippet_escapes():
    known = {"c", "sh", "cmake", "dockerfile", "python", "text", ""}  # tests/python runs Python.
    assert {snippet.language for snippet in SNIPPETS} <= known
    unmarked = [snippet for snippet in SNIPPETS if snippet.language in ("", "text")]
    assert [str(s) for s in unmarked if re.search(r"\bndcl_\w+\(.*\);", s.text)] == []
    with_examples = {header for header in HEADERS if "\n *     " in header.read_text()}
    assert {snippet.file for snippet in SNIPPETS} >= with_examples


def as_function(text):
    # The headers have been included already, so that including one here does nothing.
    return f'#include "assumed.h"\nint main(void)\n{{\n{text}\nreturn 0;\n}}\n'


@each("c")
def test_c_compiles(snippet):
    """A variable that a fragment takes for granted belongs in assumed.h."""
    text = f'#line {snippet.line} "{snippet.file}"\n{snippet.text}'
    defines_functions = re.search(r"\)\n *\{\n", text)
    program = f'#include "assumed.h"\n{text}' if defines_functions else as_function(text)
    compile_c(program, "-fsyntax-only")


def test_a_wrong_fragment_is_refused():
    with pytest.raises(AssertionError, match="too few arguments"):
        compile_c(as_function("ndcl_reverse(s, a);"), "-fsyntax-only")


DEFINITION = r'ndcl_define_\w+\(&(\w+),((?:"(?:[^"\\]|\\.)*"|[^";])*)\);'


@each("c", holding=DEFINITION)
def test_kernels_are_defined_and_in_a_full_run_compile(snippet):
    """The C compiler sees only strings."""
    steps = ["ndcl_manifest *wanted;", "if (ndcl_create_manifest(&wanted)) goto failed;"]
    steps += re.findall(r"const ndcl_kernel_options .*;", snippet.text)
    for found in re.finditer(DEFINITION, snippet.text):
        generics = set(re.findall(r"\b[A-Z]\w*(?= \w)", re.search(r'(".*?"\s*)+', found[2])[0]))
        types = ",".join(["f32"] * len(generics))
        steps.append(f"if ({found[0].replace(f'&{found[1]},', '&kernel,', 1)[:-1]}) goto failed;")
        steps.append(f'if (ndcl_add_kernel(wanted, kernel, "{types}")) goto failed;')
    if os.environ.get("NDCL_TEST_FULL") == "1":
        steps.append("if (ndcl_open(NULL, &gpu) || ndcl_prepare(gpu, wanted)) goto failed;")
    steps.append("failed: fputs(ndcl_last_error(), stdout);")
    assert run_c(as_function("\n".join(steps))) == ""


def commands_in(snippet):
    """Each line's words, up to a pipe or a redirection."""
    for line in snippet.text.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        yield line, list(takewhile(lambda word: word not in ("|", ">", "&&", ";"), words))


def provide_inputs(arguments):
    for name in re.findall(r"[\w-]+\.(?:npy|nc|cdf|manifest)", " ".join(arguments)):
        if any(word.startswith("take=") and word.endswith(name) for word in arguments):
            np.save(name, [0, 1])
        elif name.endswith(".npy"):
            np.save(name, np.arange(64, dtype="f4").reshape(4, 4, 4))
        elif name.endswith(".manifest"):
            Path(name).write_text("ndcl manifest 1\nreverse.w4\n")
        else:
            shutil.copy(SAMPLE, name)


def expect_understood(*precompiling):
    command = [NDCL, *precompiling, "--check", "--cache-dir=empty"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "missing" in done.stdout + done.stderr, done.stderr


def call_ndcl(arguments):
    """What would take minutes, or needs another device, stops short once it has been understood."""
    provide_inputs(arguments)
    if "--device" in arguments:
        place = arguments.index("--device")
        del arguments[place : place + 2]
    if arguments[0] == "precompile":
        expect_understood(*arguments)
    elif arguments[0] in ("bench", "doctor", "tune"):
        run(NDCL, *arguments, "--help")
    else:
        run(NDCL, *arguments, *(["--cache-dir=empty"] if arguments[0] == "cache" else []))


@each("sh")
def test_shell_parses_and_its_calls_of_ndcl_and_cc_work(snippet):
    """Other programs are not run, since they may install packages or need a cluster."""
    run("bash", "-n", "-c", snippet.text)
    Path("build").symlink_to(BUILD)
    for name in ("docs", "include"):
        Path(name).symlink_to(SOURCE / name)
    for line, words in commands_in(snippet):
        assert all((SOURCE / word).exists() for word in words if word.startswith("tools/")), line
        if words[:1] == ["cc"]:
            run("bash", "-c", line)
        elif calls := [i for i, word in enumerate(words[:-1]) if word in ("ndcl", "build/ndcl")]:
            call_ndcl([word.removeprefix("/out/") for word in words[calls[0] + 1 :]])


@each("cmake")
def test_cmake_configures(snippet, prefix):
    Path("app.c").touch()
    start = "cmake_minimum_required(VERSION 3.21)\nproject(app C)\nadd_executable(app app.c)\n"
    Path("CMakeLists.txt").write_text(start + snippet.text)
    run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")


@each("", holding="^ndcl manifest")
def test_a_manifest_is_read(snippet):
    Path("shown.manifest").write_text(snippet.text)
    expect_understood("precompile", "--manifest=shown.manifest")
