#!/usr/bin/python3
"""Rewrites abi.txt, the record of what programs built against the public headers depend on."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile  # type: ignore[import]

RECORD = Path(__file__).with_name("abi.txt")
INCLUDE = Path(__file__).resolve().parents[2] / "include"
PREAMBLE = """\
# The ABI on 64-bit Linux, written by abi.py. Lines may be added, but never changed or removed.
"""

# An entry of the compiler's debugging information.
Entry = Any


def value(entry: Entry, attribute: str, default: int = 0) -> Any:
    found = entry.attributes.get(f"DW_AT_{attribute}")
    return found.value if found else default


def name_of(entry: Entry) -> str:
    return str((value(entry, "name") or b"").decode())


def kind_of(entry: Entry) -> str:
    return str(entry.tag).removeprefix("DW_TAG_").removesuffix("_type")


def type_of(entry: Entry) -> Entry:
    return entry.get_DIE_from_attribute("DW_AT_type") if value(entry, "type") else None


def lengths_of(array: Entry) -> list[int]:
    return [
        value(axis, "count") or value(axis, "upper_bound") + 1 for axis in array.iter_children()
    ]


def size_of(entry: Entry) -> int:
    if value(entry, "byte_size"):
        return int(value(entry, "byte_size"))
    if kind_of(entry) == "pointer":
        return int(entry.cu["address_size"])
    size = size_of(type_of(entry))
    for length in lengths_of(entry) if kind_of(entry) == "array" else []:
        size *= length
    return size


def spell(entry: Entry) -> str:
    """A type, without its qualifiers, and with one name whichever compiler described it."""
    if entry is None:
        return "void"
    kind, inner = kind_of(entry), type_of(entry)
    if kind == "pointer":
        return f"{spell(inner)}*"
    if kind == "array":
        return spell(inner) + "".join(f"[{length}]" for length in lengths_of(entry))
    if kind == "subroutine":
        parameters = (spell(type_of(each)) if type_of(each) else "..." for each in entry.iter_children())
        return f"{spell(inner)}({', '.join(parameters)})"
    if kind in ("const", "volatile", "restrict"):
        return spell(inner)
    return name_of(entry) or kind


def fields_of(struct: Entry, path: str, start: int = 0) -> Iterator[str]:
    for member in struct.iter_children():
        offset, inner = start + value(member, "data_member_location"), type_of(member)
        yield f"field {path}.{name_of(member)}: {spell(inner)} at {offset}"
        if kind_of(inner) in ("structure", "union") and not name_of(inner):
            yield from fields_of(inner, f"{path}.{name_of(member)}", offset)


def describe_struct(struct: Entry) -> Iterator[str]:
    name, members = name_of(struct), list(struct.iter_children())
    yield from fields_of(struct, name)
    if name_of(members[0]) != "size":
        yield f"struct {name}: {size_of(struct)} bytes"
        return
    # It may grow, and only its size says which fields the other side knows of.
    end = value(members[-1], "data_member_location") + size_of(type_of(members[-1]))
    if end != size_of(struct):
        raise ValueError(f"{name} ends in padding, where a later field could hide; fill it")


def describe(entry: Entry) -> Iterator[str]:
    kind, name = kind_of(entry), name_of(entry)
    if kind == "enumeration":
        for each in entry.iter_children():
            if name_of(each).startswith("NDCL_"):
                yield f"enum {name_of(each)}: {value(each, 'const_value')}"
    elif name.startswith("address_of_"):
        yield f"function {name.removeprefix('address_of_')}: {spell(type_of(type_of(entry)))}"
    elif name.startswith("ndcl_") and kind == "structure" and entry.has_children:
        yield from describe_struct(entry)
    elif name.startswith("ndcl_") and kind == "typedef" and spell(type_of(entry)) != name:
        yield f"typedef {name}: {spell(type_of(entry))}"


def read_abi(include: Path = INCLUDE) -> set[str]:
    headers = sorted(include.glob("*.h"))
    text = "".join(header.read_text() for header in headers)
    program = [f"#include <{header.name}>" for header in headers]
    for function in re.findall(r"^NDCL_API[^;]*?\b(ndcl_\w+)\(", text, re.MULTILINE):
        program.append(f"__typeof__({function}) *address_of_{function};")

    constants = re.findall(r"^#define (NDCL_\w+) (\(?-?\d.*|U?INT\d+_.*)", text, re.MULTILINE)
    lines = {f"constant {name}: {number.split('/*')[0].strip()}" for name, number in constants}
    with tempfile.NamedTemporaryFile() as compiled:
        options = "-xc -std=c11 -g -fno-eliminate-unused-debug-types -shared -nostdlib -fPIC"
        command = ["cc", *options.split(), "-DCL_TARGET_OPENCL_VERSION=120", f"-I{include}"]
        subprocess.run(
            [*command, "-o", compiled.name, "-"], input="\n".join(program), text=True, check=True
        )
        with open(compiled.name, "rb") as file:
            for unit in ELFFile(file).get_dwarf_info().iter_CUs():
                for entry in unit.get_top_DIE().iter_children():
                    lines.update(describe(entry))
    return lines


def read_record() -> set[str]:
    return set(RECORD.read_text().removeprefix(PREAMBLE).splitlines())


if __name__ == "__main__":
    current = read_abi()
    for line in sorted(read_record() - current):
        print(f"This breaks programs built against the last release, which has: {line}")
    RECORD.write_text(PREAMBLE + "".join(f"{line}\n" for line in sorted(current)))
