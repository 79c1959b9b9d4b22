"""Completion of commands, options, steps and values, for bash, zsh and fish."""

import re
from collections.abc import Iterator
from shlex import quote

from manual.commands import Command, Entry, Interface

NOTICE = "# Written by tools/manual from `ndcl --help`. Edit that, not this file."


def reads_files(command: Command) -> bool:
    return "INPUT" in command.synopsis


BASH = """\
# Offers those of $1 that continue the word, or its last item if it is a list.
_ndcl_offer() {{
    mapfile -t COMPREPLY < <(compgen -P "${{word%"${{word##*,}}"}}" -W "$1" -- "${{word##*,}}")
    if [[ ${{COMPREPLY[*]}} == *= ]]; then compopt -o nospace; fi
}}

_ndcl() {{
    local word=$2 before=$3 command='' each
    COMPREPLY=()
    for each in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        case $each in {commands}) command=$each && break ;; esac
    done
    # Within "--types=f32" or "cast=f32", what comes before is "--types" or "cast=".
    if [[ ${{COMP_LINE:0:COMP_POINT}} =~ \\ ((--[^\\ =]+)=|([^\\ =]+=))[^\\ ]*$ ]]; then
        before=${{BASH_REMATCH[2]}}${{BASH_REMATCH[3]}}
    fi

    # Where nothing is offered, `-o default` offers files.
    case $command:$before:$word in
{cases}
    esac
}}

complete -o default -F _ndcl ndcl
"""


def bash_cases(interface: Interface) -> Iterator[tuple[str, list[str] | None]]:
    """Patterns, each with its words, or with None for files."""
    valued = [e for c in interface.commands for e in interface.options_of(c) if e.value]
    for option, value in {option: e.value for e in valued for option in e.options}.items():
        is_path = value in ("FILE", "DIR")
        yield f"*:{option}:*", None if is_path else interface.choices.get(option, [])
    yield "*:cast=:*", interface.choices["--types"]
    terms = [entry.term for command in interface.commands for entry in command.entries]
    yield from ((f"*:{term.removesuffix('FILE')}:*", None) for term in terms if "=FILE" in term)
    yield "*:*=:*", []
    yield (
        ":*:-*",
        [*(o for entry in interface.common for o in entry.options), "--help", "--version"],
    )
    yield ":*", [command.name for command in interface.commands]
    for command in interface.commands:
        yield f"{command.name}:*:-*", [o for e in interface.options_of(command) for o in e.options]
        if reads_files(command):
            yield f"{command.name}:{command.name}:*", None
        yield f"{command.name}:*", command.words


def bash(interface: Interface) -> str:
    cases = []
    for pattern, words in bash_cases(interface):
        action = f"_ndcl_offer {quote(' '.join(words))} " if words else "compopt +o default "
        cases.append(f"    {pattern}) {'' if words is None else action};;")
    names = " | ".join(command.name for command in interface.commands)
    return f"# shellcheck shell=bash\n{NOTICE}\n\n" + BASH.format(
        commands=names, cases="\n".join(cases)
    )


def zsh_options(interface: Interface, entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        text = re.sub(r"[][:\\]", r"\\\g<0>", entry.text)
        for option in entry.options:
            words = " ".join(interface.choices.get(option, []))
            actions = {"FILE": "_files", "DIR": "_files -/", "LIST": f"_values -s , item {words}"}
            value = (
                f":{entry.value}:{actions.get(entry.value, f'({words})')}" if entry.value else ""
            )
            equals = "=" if value and option.startswith("--") else ""
            yield quote(f"{option}{equals}[{text}]{value}")


def zsh_operands(command: Command) -> Iterator[str]:
    if reads_files(command):
        yield quote(":input:_files")
    plain = " ".join(word for word in command.words if not word.endswith("="))
    open_ended = " ".join(word for word in command.words if word.endswith("="))
    unspaced = f'; compadd -S "" {open_ended}' if open_ended else ""
    if command.words:
        yield quote(f"*:operand:{{compadd {plain}{unspaced}}}")


def zsh(interface: Interface) -> str:
    def arguments(specifications: list[str], indent: str) -> str:
        return f" \\\n{indent}    ".join([f"{indent}_arguments", *specifications])

    names = " ".join(f'{c.name}\\:"{c.summary}"' for c in interface.commands)
    first = [*zsh_options(interface, interface.common), "--help", "--version"]
    first += [quote(f":command:(({names}))"), quote("*:: :->rest")]
    lines = ["#compdef ndcl", NOTICE, "local context state state_descr line", "typeset -A opt_args"]
    lines += [f"{arguments(first, '')} && return", "", "case $line[1] in"]
    for command in interface.commands:
        rest = [*zsh_options(interface, interface.options_of(command)), *zsh_operands(command)]
        lines += [f"{command.name})", arguments(rest, "    "), "    ;;"]
    return "\n".join([*lines, "esac", ""])


def fish_quote(text: str) -> str:
    return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"


def fish_option(interface: Interface, entry: Entry) -> str:
    flags = [f"-l {o[2:]}" if o.startswith("--") else f"-s {o[1:]}" for o in entry.options]
    words = " ".join(interface.choices.get(entry.options[-1], []))
    if entry.value in ("FILE", "DIR"):
        flags.append("-r -F")
    elif entry.value == "LIST":
        flags.append(f"-x -a '(__fish_append , {words})'")
    elif entry.value:
        flags.append(f"-x -a '{words}'")
    return f"{' '.join(flags)} -d {fish_quote(entry.text)}"


def fish(interface: Interface) -> str:
    names = " ".join(command.name for command in interface.commands)
    at_start = f"-n 'not __fish_seen_subcommand_from {names}'"
    rules = ["-f", "-l help", f"{at_start} -l version"]
    rules += [fish_option(interface, entry) for entry in interface.common]
    for command in interface.commands:
        rules.append(f"{at_start} -a {command.name} -d {fish_quote(command.summary)}")
        within = f"-n '__fish_seen_subcommand_from {command.name}'"
        if reads_files(command):
            rules.append(f"{within} -F")
        for entry in command.entries:
            if entry.options:
                rules.append(f"{within} {fish_option(interface, entry)}")
            elif entry.words:
                text = fish_quote(entry.text if len(entry.words) == 1 else "")
                rules.append(f"{within} -a '{' '.join(entry.words)}' -d {text}")
    return f"{NOTICE}\n" + "".join(f"complete -c ndcl {rule}\n" for rule in rules)
