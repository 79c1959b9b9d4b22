"""The raw figures as Markdown tables and a chart."""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path

from comparison.workload import Line

Figures = dict[str, list[Line]]  # The lines of ndcl and of each peer.
Table = dict[str, dict[str, float]]  # By row, then by library.


def milliseconds(figures: Figures) -> Table:
    table: Table = {}
    for library, lines in figures.items():
        for line in lines:
            if "ms" in line and "statistic" not in line:
                table.setdefault(line["name"], {})[library] = line["ms"]
    return table


def plain_copy(figures: Figures) -> Line:
    return next(line for line in figures["ndcl"] if line["name"] == "copy")


def shares(figures: Figures) -> Table:
    """Shares of the fastest copy of any library. A group gives way to its median or worst."""
    times = milliseconds(figures)
    cases = [line for line in figures["ndcl"] if "op" in line]
    fastest = plain_copy(figures)["bytes"] / min(times["copy"].values())
    each = {
        line["name"]: {who: line["bytes"] / ms / fastest for who, ms in times[line["name"]].items()}
        for line in cases
    }
    summed_up = {line["of"] for line in figures["ndcl"] if "statistic" in line}
    table: Table = {}
    for line in figures["ndcl"]:
        if "statistic" in line:
            members = [each[case["name"]] for case in cases if case.get("group") == line["of"]]
            place = (len(members) - 1) // 2 if line["statistic"] == "median" else 0
            table[line["name"]] = {
                who: sorted(member[who] for member in members)[place]
                for who in figures
                if all(who in member for member in members)
            }
        elif "op" in line and line.get("group") not in summed_up:
            table[line["name"]] = each[line["name"]]
    return table


def markdown_table(title: str, table: Table, libraries: list[str], form: str) -> str:
    columns = [who for who in libraries if any(who in row for row in table.values())]
    rows = [[title, *columns], ["---"] + ["--:"] * len(columns)]
    for name, row in table.items():
        rows.append(
            [f"`{name}`"] + [format(row[who], form) if who in row else "" for who in columns]
        )
    return "".join(f"| {' | '.join(cells)} |\n" for cells in rows)


def transfer_rates(figures: Figures) -> Table:
    times = milliseconds(figures)
    return {
        line["name"]: {who: line["bytes"] / ms / 1e6 for who, ms in times[line["name"]].items()}
        for line in figures["ndcl"]
        if line.get("op") in ("upload", "download")
    }


def device_shares(figures: Figures) -> Table:
    transfers = transfer_rates(figures)
    return {name: row for name, row in shares(figures).items() if name not in transfers}


def is_timed(name: str) -> bool:
    return name.startswith(("first-", "matmul")) or ".small" in name


def markdown(figures: Figures) -> str:
    times = milliseconds(figures)
    peers = [
        f"{who} {rows[0]['version']}" for who, rows in figures.items() if who != "ndcl" and rows
    ]
    algorithms = {line["name"]: line for line in figures["ndcl"] if "algorithm" in line}
    latencies = {name: times[name] for name in times if is_timed(name) or name in algorithms}
    tables = [("Milliseconds", latencies, ".3g")]
    if "copy" in times:
        copy = plain_copy(figures)
        device, rate = copy["device"], copy["bytes"] / min(times["copy"].values()) / 1e6
        tables[:0] = [
            ("Share of a copy", device_shares(figures), ".2f"),
            ("GB/s", transfer_rates(figures), ".1f"),
        ]
    else:
        rate, device = max((line["copy_gbps"], line["device"]) for line in algorithms.values())
    parts = [f"{device}; the fastest copy moves {rate:.0f} GB/s. {', '.join(peers)}\n"]
    parts += [
        markdown_table(title, rows, list(figures), form) for title, rows, form in tables if rows
    ]
    return "\n".join(parts)


def draw_chart(figures: Figures, path: Path) -> None:
    if "copy" not in milliseconds(figures):
        sys.exit("peers.py: the chart shows shares of a copy, and these figures have none")
    # A search that stops early is far off the scale.
    table = {name: row for name, row in device_shares(figures).items() if max(row.values()) < 2}
    libraries = [who for who in figures if any(who in row for row in table.values())]
    figure = import_module("matplotlib.figure").Figure(
        figsize=(8, 1.2 + 0.25 * len(table)), layout="constrained"
    )
    axes = figure.subplots()
    for library, marker in zip(libraries, "os^Dv", strict=False):
        points = [(row[library], y) for y, row in enumerate(table.values()) if library in row]
        ours = library == "ndcl"
        axes.scatter(
            *zip(*points, strict=True),
            label=library,
            marker=marker,
            s=60 if ours else 22,
            zorder=2 if ours else 3,
        )
    axes.set_yticks(range(len(table)), list(table))
    axes.set_ylim(len(table) - 0.5, -0.5)
    axes.set_xlim(left=0)
    axes.set_xlabel(
        f"Share of a plain copy's speed on {plain_copy(figures)['device']}", parse_math=False
    )
    axes.axvline(1, color="grey", linewidth=1, zorder=1)
    axes.grid(axis="y", color="0.9")
    axes.set_axisbelow(True)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=len(libraries), frameon=False)
    # Text stays text, and the same figures give the same file.
    with import_module("matplotlib").rc_context({"svg.fonttype": "none", "svg.hashsalt": "ndcl"}):
        figure.savefig(path, metadata={"Date": None})
