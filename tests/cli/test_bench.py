"""What `ndcl bench` and tools/peers.py print. Speeds are never judged here."""

import json
import math
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import COMMAND

PEERS = Path(__file__).parents[2] / "tools/peers.py"


def bench(ndcl, *arguments):
    lines = [json.loads(line) for line in ndcl("bench", "--json", *arguments).splitlines()]
    return {line["name"]: line for line in lines}


def test_named_workloads_are_shares_of_the_copy(ndcl):
    names = ["reverse.small", "rot90.tiny", "sum.short", "transfer.up", "transfer.down"]
    lines = bench(ndcl, "reverse.sm", "rot90.t", "sum.sh", "transfer", "random.permute.001")
    assert list(lines) == ["copy", *names, "random.permute.001"]
    for line in lines.values():
        assert line["gbps"] == pytest.approx(line["bytes"] / line["ms"] / 1e6, rel=1e-3)
        assert line["share"] == pytest.approx(line["gbps"] / line["copy_gbps"], rel=1e-2)
    assert lines["reverse.small"]["bytes"] == 2 * 8 * 100**3
    assert lines["sum.short"]["bytes"] == 4 * (3 + 1) * lines["sum.short"]["shape"][0]
    assert lines["transfer.up"]["bytes"] == 4 * math.prod(lines["transfer.up"]["shape"])


def test_reductions_searches_and_scans_pass_their_checks(ndcl):
    names = ["argmax.columns", "var.rows", "nanmean.rows", "find.short", "scan.columns"]
    lines = bench(ndcl, *names, "--report", "page.html")
    assert list(lines) == ["copy", *names]
    page = Path("page.html").read_text()
    assert lines["copy"]["device"] in page and "No problems found" in page
    assert not re.search("src=|href=|url\\(", page)
    bars = re.findall(r"<th>([\w.]+)<td>[\d.]+<td>([\d.]+)<td><svg", page)
    shares = {name: line["share"] for name, line in lines.items()}
    assert {name: float(share) for name, share in bars} == pytest.approx(shares, abs=0.01)
    assert "cannot write" in ndcl.refusal(1, "bench", "--report", "nowhere/page.html")
    assert lines["find.short"]["threshold"] == 0.5
    assert lines["find.short"]["bytes"] == (4 * 3 + 8) * lines["find.short"]["shape"][0]


def test_the_small_map_is_timed_beside_its_loop_and_an_empty_launch(ndcl):
    lines = bench(ndcl, "map.small", "map.mixed.odd")
    assert list(lines)[1:] == ["map.mixed.odd", "map.small", "map.small.loop"]
    assert lines["map.small"]["empty_ms"] > 0 and "empty_ms" not in lines["map.mixed.odd"]
    assert lines["map.mixed.odd"]["bytes"] == 3 * 4 * math.prod(lines["map.mixed.odd"]["shape"])


def test_a_product_is_timed_with_each_choice_of_kernels(ndcl):
    (line,) = bench(ndcl, "matmul.small").values()
    assert line["gflops"] == pytest.approx(2 * math.prod(line["product"]) / line["ms"] / 1e6, 1e-3)
    assert line["clblast_ms"] > 0 and line["own_ms"] > 0


def test_a_square_turned_in_place_stays_square_when_it_shrinks(ndcl):
    rows, columns = bench(ndcl, "turn.odd")["turn.odd"]["shape"]
    assert rows == columns


def test_rectangles_and_mixed_types_pass_their_checks(ndcl):
    names = ["turn.rectangle.power", "apply.bytes", "reduce.planes"]
    lines = bench(ndcl, *names, "random.map.001", "random.map.002")
    assert list(lines)[1:4] == names
    assert lines["apply.bytes"]["bytes"] == 9 * lines["apply.bytes"]["inputs"][0]["shape"][0]
    worst = min(lines[f"random.map.00{number}"]["share"] for number in (1, 2))
    assert lines["random.map.worst"]["share"] == worst


def test_first_calls_are_measured_in_caches_of_their_own(ndcl):
    lines = bench(ndcl, "first-call", "--cache-dir", "cache")
    names = [name for name, line in lines.items() if 0 < line["fastest"] <= line["ms"]]
    assert names == ["first-call.cold", "first-call.warm", "first-call.warm.disk"]
    assert not Path("cache").exists()


def test_a_file_of_transposes_ends_with_its_median_and_worst(ndcl):
    Path("cases").write_bytes(b"# Three.\r\n300,200 1,0\r\n\r\n 5,60,7\t2,0,1 # Odd.\r\n9 0")
    lines = bench(ndcl, "--transposes", "cases")
    cases = [lines.pop(f"transposes.0{number}") for number in (1, 2, 3)]
    assert (cases[1]["shape"], cases[1]["order"]) == ([5, 60, 7], [2, 0, 1])
    assert list(lines) == ["copy", "transposes.median", "transposes.worst"]
    shares = sorted(case["share"] for case in cases)
    assert [lines["transposes.worst"]["share"], lines["transposes.median"]["share"]] == shares[:2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("3,4", "expected a shape"),
        ("3,4 1,0,2", "expected a shape"),
        ("3,-4 1,0", "expected a shape"),
        ("3,4 1,0 7", "expected a shape"),
        (",".join("1" * 17) + " 0", "expected a shape"),
        ("3,4 1,1", "each axis once"),
        ("3,4 0,99", "each axis once"),
        ("3,0 1,0", "empty"),
        ("4294967296,4294967296 1,0", "overflows"),
    ],
)
def test_a_bad_transpose_is_refused_with_its_line(ndcl, line, cause):
    Path("cases").write_text(f"2,2 1,0\n{line}\n")
    message = ndcl.refusal(1, "bench", "--transposes", "cases")
    assert "cases:2" in message and cause in message


def test_a_missing_file_is_refused(ndcl):
    assert "absent" in ndcl.refusal(1, "bench", "--transposes", "absent")


def test_a_wrong_name_is_refused_before_anything_is_measured(ndcl):
    assert '"sums"' in ndcl.refusal(2, "bench", "first-call.warm", "matm", "reverse", "sums")


def test_numpy_is_measured_on_the_same_workloads(ndcl):
    names = ["reverse.power", "permute.images", "map.axpy", "search.rows.early", "matmul.small"]
    options = ["--peer", "NumPy", "--ndcl", COMMAND]
    table = subprocess.check_output(
        [sys.executable, "-B", PEERS, "measure", "figures.json", *names, *options],
        env=ndcl.environment,
        text=True,
    )
    figures = json.loads(Path("figures.json").read_text())
    assert [line["name"] for line in figures["NumPy"] if line["ms"] > 0] == ["copy", *names]
    assert "| ndcl | NumPy |" in table and "| `permute.images` | " in table


def test_a_peer_has_room_for_a_workload_that_is_larger_than_the_copy():
    """Halving to fit a device can leave the copy the smaller."""
    lines = [
        {"name": "copy", "op": "copy", "type": "f32", "shape": [256], "bytes": 2048},
        {"name": "bytes", "op": "copy", "type": "u8", "shape": [3, 1001], "bytes": 6006},
        {"name": "add", "op": "add", "type": "f32", "shape": [300], "bytes": 3600},
    ]
    output = subprocess.check_output(
        [sys.executable, "-B", "-m", "comparison.worker", "NumPy", "cpu", "steady"],
        input=json.dumps(lines),
        cwd=PEERS.parent,
        text=True,
    )
    assert [json.loads(line).get("error") for line in output.splitlines()] == [None] * len(lines)


def test_an_algorithm_is_timed_beside_its_variant_and_numpy(ndcl):
    names = ["program.zscore.s", "absent"]
    run = subprocess.run(
        [sys.executable, "-B", PEERS, "measure", "figures.json", *names, "--peer", "NumPy"]
        + ["--ndcl", COMMAND],
        env=ndcl.environment,
        capture_output=True,
        text=True,
        check=True,
    )
    figures = json.loads(Path("figures.json").read_text())
    random, variant = figures["ndcl"]
    assert (random["name"], variant["name"]) == ("program.zscore", "program.zscore.sorted")
    assert variant["ratio"] == pytest.approx(variant["ms"] / random["ms"], rel=1e-2)
    assert "ratio" not in random and variant["inputs"][0]["pattern"] == "sorted"
    rows, columns = random["inputs"][0]["shape"]
    assert rows == 2**15 and random["bytes"] == 2 * 4 * rows * columns
    gbps = random["bytes"] / random["ms"] / 1e6
    assert random["share"] == pytest.approx(gbps / random["copy_gbps"], rel=1e-2)
    assert [line["name"] for line in figures["NumPy"] if line["ms"] > 0] == ["program.zscore"]
    assert "| Milliseconds | ndcl | NumPy |" in run.stdout and "skipping absent" in run.stderr


def test_a_variant_that_an_algorithm_lacks_is_refused(ndcl):
    assert "program.zscore.equal" in ndcl.refusal(2, "bench", "algorithms", "program.zscore.equal")


def test_numpy_has_a_call_for_each_algorithm():
    def normal(*shape, pattern="random"):
        return {"type": "f32", "pattern": pattern, "shape": shape}

    def integers(below, *shape):
        return normal(*shape) | {"type": "i64", "below": below}

    def mask(*shape):
        return normal(*shape) | {"type": "bool", "density": 0.5}

    flat, table = normal(300), normal(60, 70)
    inputs = {
        **{name: [flat] for name in ("sort.flat", "argsort.flat", "median.flat", "histogram")},
        **{f"sort.{lines}": [table] for lines in ("rows", "short", "long", "columns")},
        "top.rows": [table],
        "median.columns": [table],
        "unique": [integers(9, 300)],
        "searchsorted": [normal(50, pattern="sorted"), flat],
        "take.rows": [table, integers(60, 60)],
        "take.random": [flat, integers(300, 150)],
        "take.along": [table, integers(70, 60, 70)],
        "mask.half": [flat, mask(300)],
        "nonzero.sparse": [mask(60, 70)],
        "add_at.rows": [table, integers(9, 60)],
    }
    output = subprocess.check_output(
        [sys.executable, "-B", "-m", "comparison.worker", "NumPy", "cpu", "steady"],
        input=json.dumps([{"name": n, "algorithm": n, "inputs": inputs[n]} for n in inputs]),
        cwd=PEERS.parent,
        text=True,
    )
    lines = map(json.loads, output.splitlines())
    assert [line["name"] for line in lines if "ms" in line] == list(inputs)
