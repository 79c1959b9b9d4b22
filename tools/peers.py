#!/usr/bin/env python3
"""Compares ndcl with the installed array libraries, on the workloads of `ndcl bench`.

    tools/peers.py measure figures.json [NAME...]
    tools/peers.py measure figures.json algorithms
    tools/peers.py report figures.json --chart chart.svg

All print Markdown tables. Measuring needs NumPy, and the chart needs Matplotlib.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from comparison.libraries import LIBRARIES
from comparison.report import Figures, draw_chart, markdown
from comparison.workload import Line

TOOLS = Path(__file__).resolve().parent


def json_lines(
    command: list[str], given: object = None, limit: float | None = None, **environment: str
) -> tuple[list[Line], bool]:
    """What a command printed, even if it then failed or ran out of time, and whether it succeeded."""
    with tempfile.TemporaryFile("w+") as output:
        try:
            status = subprocess.run(
                command,
                input=json.dumps(given),
                stdout=output,
                text=True,
                timeout=limit,
                env=os.environ | environment,
                check=False,
            ).returncode
            fault = f"ended with status {status}" if status else ""
        except subprocess.TimeoutExpired:
            fault = f"was stopped after {limit} s"
        if fault:
            print(f"{' '.join(command)} {fault}", file=sys.stderr)
        output.seek(0)
        return [json.loads(text) for text in output if text[:1] + text[-2:] == "{}\n"], not fault


class Comparison:
    """One run. The figures are saved after each step, so that a later failure loses none."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.figures: Figures = {}
        self.is_complete = True
        self.device_kind = ""

    def record(self, library: str, lines: list[Line], succeeded: bool) -> None:
        for line in lines:
            if "error" in line:
                print(f"{library}, {line['name']}: {line['error']}", file=sys.stderr)
        self.is_complete &= succeeded and not any("error" in line for line in lines)
        self.figures.setdefault(library, []).extend(lines)
        self.options.figures.write_text(json.dumps(self.figures) + "\n")

    def bench(self, *names: str) -> None:
        lines, succeeded = json_lines([str(self.options.ndcl), "bench", "--json", *names])
        known = {line["name"] for line in self.figures.get("ndcl", [])}
        self.record("ndcl", [line for line in lines if line["name"] not in known], succeeded)

    def bench_has(self, name: str) -> bool:
        """The bench refuses the first name that it lacks, such as "?", before it measures any."""
        command = [self.options.ndcl, "bench", name, "?"]
        refusal = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        if name.startswith("transposes") or f'"{name}"' not in refusal:
            return True
        print(f"skipping {name}, which ndcl bench lacks", file=sys.stderr)
        return False

    def run_bench(self) -> None:
        names = [name for name in self.options.names if self.bench_has(name)]
        if not self.options.names:
            self.bench()
            names = ["transposes", "first-call", "first-matmul", "matmul"]
        if not names:
            sys.exit("ndcl bench has none of these workloads")
        if any(name.startswith("transposes") for name in names):
            names = [*names, "--transposes", str(TOOLS / "bench/transposes57.txt")]
        self.bench(*names)
        lines = self.figures["ndcl"]
        # An algorithm's line has a copy's speed in it.
        if all(line["name"] != "copy" and "algorithm" not in line for line in lines):
            self.bench("copy")
        used = [line["device"] for line in lines if "copy_gbps" in line and "device" in line]
        if not used:
            sys.exit("ndcl bench measured no copy to compare with")
        devices = json.loads(subprocess.check_output([self.options.ndcl, "devices", "--json"]))
        self.device_kind = {device["name"]: device["kind"] for device in devices}[used[0]]

    def run_peer(self, peer: str, mode: str, cases: list[Line], **environment: str) -> None:
        command = [sys.executable, "-m", "comparison.worker", peer, self.device_kind, mode]
        path = os.pathsep.join(filter(None, [str(TOOLS), os.environ.get("PYTHONPATH")]))
        environment["NVIDIA_TF32_OVERRIDE"] = "0"  # TF32 has only 10 bits of fraction.
        self.record(
            peer, *json_lines(command, cases, self.options.limit, PYTHONPATH=path, **environment)
        )

    def run_first_calls(self, case: Line) -> None:
        """Two new processes: CuPy's and the driver's caches are empty for one, and warm for the next."""
        with tempfile.TemporaryDirectory() as caches:
            for state in ("cold", "warm"):
                cases = [case | {"name": f"first-call.{state}"}]
                self.run_peer(
                    "CuPy",
                    "first",
                    cases,
                    CUPY_CACHE_DIR=f"{caches}/cupy",
                    CUDA_CACHE_PATH=f"{caches}/driver",
                )

    def run(self) -> None:
        self.run_bench()
        usual = ["CuPy", "PyTorch", "JAX"] if self.device_kind == "gpu" else ["NumPy"]
        peers = self.options.peer or [peer for peer in usual if find_spec(LIBRARIES[peer].module)]
        cases = [line for line in self.figures["ndcl"] if "op" in line]
        products = [line for line in self.figures["ndcl"] if "product" in line]
        # Variants are compared with ndcl's own time on random data, and not with the peers.
        algorithms = [
            line for line in self.figures["ndcl"] if line.get("algorithm") == line["name"]
        ]
        for peer in peers:
            self.run_peer(peer, "steady", cases + products + algorithms)
        for case in cases:
            if "CuPy" in peers and case["name"] == "reverse.power":
                self.run_first_calls(case)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["measure", "report"])
    parser.add_argument("figures", type=Path, help="the raw figures, as JSON")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="as for ndcl bench, or 'transposes'"
    )
    parser.add_argument("--chart", type=Path, help="draw the shares into this SVG file")
    parser.add_argument(
        "--ndcl", type=Path, default=TOOLS.parent / "build/ndcl", help="the command to measure"
    )
    parser.add_argument(
        "--peer", action="append", choices=LIBRARIES, help="measure this peer; may be repeated"
    )
    parser.add_argument("--limit", type=float, default=600, help="seconds that each peer may take")
    return parser.parse_intermixed_args()


def main() -> int:
    options = parse_options()
    comparison = Comparison(options)
    try:
        if options.action == "measure":
            comparison.run()
        figures: Figures = json.loads(options.figures.read_text())
        print(markdown(figures), end="")
        if options.chart:
            draw_chart(figures, options.chart)
    except (OSError, json.JSONDecodeError) as error:
        sys.exit(f"peers.py: {error}")
    return 0 if comparison.is_complete else 1


if __name__ == "__main__":
    sys.exit(main())
