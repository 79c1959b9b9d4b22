"""The library's files form layers: neither calls nor the runtime's includes run in a circle."""

import os
import re
import subprocess
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

LIB = Path(__file__).parents[2] / "lib"
OBJECTS = os.environ["NDCL_OBJECTS"].split(":")


def find_cycle(needs):
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return None


def may_point_up(symbol, user):
    """The machinery reaches families and scopes through a table each. Families name each other."""
    is_table = symbol in ("all_families", "scopes")
    return is_table or (symbol.endswith("_family") and "/families/" in user)


def references(objects):
    listing = subprocess.check_output(["nm", "-gAP", *objects], text=True)
    rows = re.findall(r"^(.*): (\S+) (\w)", listing, re.MULTILINE)
    homes = {symbol: (file, kind) for file, symbol, kind in rows if kind in "TDRB"}
    needs = {file: set() for file in objects}
    for file, symbol, kind in rows:
        if kind == "U" and symbol in homes:
            home, is_function = homes[symbol][0], homes[symbol][1] == "T"
            if is_function or not may_point_up(symbol, file):
                needs[file].add(home)
    return needs


def includes(root):
    """A source file and its header count as one."""
    needs = {}
    for file in (root / "runtime").rglob("*.[ch]"):
        name = str(file.relative_to(root).with_suffix(""))
        included = set(re.findall(r'#include "(runtime/.*)\.h"', file.read_text()))
        needs.setdefault(name, set()).update(included - {name})
    return needs


def test_no_object_files_refer_to_each_other_in_a_circle():
    assert find_cycle(references(OBJECTS)) is None


def test_no_files_of_the_runtime_include_each_other_in_a_circle():
    assert find_cycle(includes(LIB)) is None


def test_a_planted_call_is_found(tmp_path):
    """The context is replaced by one that calls the pool."""
    planted = str(tmp_path / "planted.o")
    source = "void trim_pool(void); void finish_work(void) { trim_pool(); }"
    command = [os.environ["CC"], "-xc", "-c", "-", "-o", planted]
    subprocess.run(command, input=source, text=True, check=True)
    objects = [planted if file.endswith("/runtime/context.c.o") else file for file in OBJECTS]
    assert planted in find_cycle(references(objects))


def test_a_planted_include_is_found(tmp_path):
    (tmp_path / "runtime").mkdir()
    (tmp_path / "runtime/upper.h").write_text('#include "runtime/lower.h"\n')
    (tmp_path / "runtime/lower.c").write_text('#include "runtime/upper.h"\n')
    assert set(find_cycle(includes(tmp_path))) == {"runtime/lower", "runtime/upper"}
