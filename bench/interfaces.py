#!/usr/bin/env python3
"""Times every command, file format and kernel through the command line, Python and C++.

Needs the Python package, and the program bench_kernel_time for the kernels.
"""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pilotwalk as pw
from harness import options, table

# Rows and groups of a Poisson regression with a random intercept.
SIZES = {"small": (60, 4), "100,000 rows": (100_000, 4), "1,000 groups": (10_000, 1000)}
MODEL = """parameters: {a: {}, b: {}, tau: {lower: 0}, u: {size: %d}}
model: |
  a ~ normal(0, 2)
  b ~ normal(0, 2)
  tau ~ lognormal(-1, 0.5)
  u ~ normal(a, tau)
  y ~ poisson_log(u[group] + b * x)
"""
KERNELS = [
    "auto",
    "walk",
    "independent",
    "crank_nicolson",
    "slice",
    "hamiltonian",
    "nuts",
    "lattice",
]
DIMENSIONS = [5, 100]
DRAWS = 1000


def milliseconds(work: Callable[[], object]) -> str:
    """The least of three tries, or the first if it is slow."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.5:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return table.figure(1000 * min(times))


def call(*words: object) -> str:
    done = subprocess.run(
        [str(word) for word in words], capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 3):
        raise SystemExit(done.stderr)
    return done.stdout


def write_recipes(folder: Path, rows: int, groups: int) -> None:
    rng = np.random.default_rng(1)
    group, x = np.arange(rows) % groups, rng.normal(size=rows).round(4)
    y = rng.poisson(np.exp(rng.normal(1, 0.4, groups)[group] + 0.3 * x))
    columns = {"group": (group + 1).tolist(), "x": x.tolist(), "y": y.tolist()}
    lines = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    (folder / "data.csv").write_text("\n".join([",".join(columns), *lines]))
    (folder / "data.json").write_text(json.dumps(columns))
    for kind in ("csv", "json"):
        (folder / f"{kind}.yaml").write_text(f"data: data.{kind}\nseed: 1\n{MODEL % groups}")


def time_commands(program: Path, folder: Path) -> dict[str, str]:
    recipe, run, other = folder / "csv.yaml", folder / "run", folder / "other"
    proposal = run / "proposal.yaml"
    commands = {
        "check, CSV data": ["check", recipe],
        "check, JSON data": ["check", folder / "json.yaml"],
        "run": ["run", recipe, "--force", "--out", run],
        "run --resume, finished": ["run", recipe, "--resume", "--out", run],
        "tune": ["tune", recipe, "--force", "--out", other],
        "tune --proposal": ["tune", recipe, "--force", "--out", other, "--proposal", proposal],
        "sample": ["sample", recipe, "--force", "--out", other, "--proposal", proposal],
        "summary": ["summary", run],
        "compare": ["compare", run, other],
        "report": ["report", run],
    }
    found = {name: milliseconds(partial(call, program, *words)) for name, words in commands.items()}
    draws, frozen = pw.load(run), pw.Proposal.load(proposal)
    draws.to_pandas()  # Imports pandas.
    calls: dict[str, Callable[[], object]] = {
        "pw.run": lambda: pw.run(recipe, progress=False),
        "pw.load": lambda: pw.load(run),
        "pw.compare": lambda: pw.compare(draws, draws),
        "Proposal.load": lambda: pw.Proposal.load(proposal),
        "Proposal.save": lambda: frozen.save(folder / "copy.yaml"),
        "Draws.summary": draws.summary,
        "Draws.report": lambda: draws.report(folder / "copy.html"),
        "Draws.to_pandas": draws.to_pandas,
    }
    return found | {name: milliseconds(work) for name, work in calls.items()}


def time_exact(program: Path, folder: Path, states: int) -> str:
    recipe = folder / "exact.yaml"
    recipe.write_text(
        f"parameters: {{k: {{type: integer, lower: 1, upper: {states}}}}}\n"
        f"model: target += -square(k / {states / 4})\n"
    )
    return milliseconds(partial(call, program, "exact", recipe))


def kernel_by_recipe(program: Path, folder: Path, kernel: str, size: int) -> tuple[float, float]:
    whole = {"type": "integer", "lower": -200, "upper": 200} if kernel == "lattice" else {}
    recipe = {
        "data": {"widths": np.linspace(2, 6, size).tolist()},
        "parameters": {"x": {"size": size} | whole},
        "model": "x ~ student_t(10, 0, widths)",
        "pilot": {"candidates": "auto" if kernel == "auto" else [{"kernel": kernel}]},
        "production": {"draws": DRAWS, "thin": 1},
        "seed": 1,
    }
    (folder / "kernel.yaml").write_text(json.dumps(recipe))
    start = time.perf_counter()
    call(program, "run", folder / "kernel.yaml", "--force", "--threads=1", "--out", folder / "run")
    seconds = time.perf_counter() - start
    counts = json.loads((folder / "run" / "summary.json").read_text())["evaluations"]
    return seconds, counts["pilot"] + counts["burn_in"] + counts["production"]


def kernel_by_python(kernel: str, size: int) -> tuple[float, float]:
    widths = np.linspace(2, 6, size)

    def density(x: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        z = x / widths
        return -5.5 * np.log1p(z * z / 10).sum(), -11 * z / (10 + z * z) / widths

    whole = kernel == "lattice"
    parameter = pw.integer("x", -200, 200, size=size) if whole else pw.real("x", size=size)
    target = pw.Target([parameter], density, gradient=True)
    candidates = None if kernel == "auto" else [{"kernel": kernel}]
    start = time.perf_counter()
    draws = pw.run(
        target, candidates=candidates, draws=DRAWS, thin=1, seed=1, threads=1, progress=False
    )
    seconds = time.perf_counter() - start
    return seconds, sum(draws.evaluations[stage] for stage in ("pilot", "burn_in", "production"))


def commands_table(program: Path, folder: Path) -> str:
    columns = []
    for rows, groups in SIZES.values():
        write_recipes(folder, rows, groups)
        columns.append(time_commands(program, folder))
    lines = [[name, *(column[name] for column in columns)] for name in columns[0]]
    exact = [time_exact(program, folder, states) for states in (10, 1000)]
    text = table.render([["milliseconds", *SIZES], *lines])
    return f"{text}\n\n`exact` takes {exact[0]} ms for 10 states and {exact[1]} ms for 1,000."


def kernels_table(build: Path, folder: Path) -> str:
    def by_cpp(kernel: str, size: int) -> tuple[float, float]:
        words = call(build / "bench" / "bench_kernel_time", kernel, size, DRAWS).split()
        return float(words[0]), float(words[1])

    ways: dict[str, Callable[[str, int], tuple[float, float]]] = {
        "recipe": partial(kernel_by_recipe, build / "pilotwalk", folder),
        "C++": by_cpp,
        "Python": kernel_by_python,
    }
    rows = [["ms (evaluations)", *(f"{way}, d = {size}" for size in DIMENSIONS for way in ways)]]
    for kernel in KERNELS:
        runs = [run(kernel, size) for size in DIMENSIONS for run in ways.values()]
        rows.append([kernel, *(f"{table.figure(1000 * s)} ({table.figure(n)})" for s, n in runs)])
    return table.render(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["commands", "kernels"])
    parser.add_argument("--build", type=options.absolute, default=options.ROOT / "build")
    args = parser.parse_args()
    options.require_executable(args.build)
    # A fixed number of draws is too few for the slower kernels, and only the time matters here.
    warnings.simplefilter("ignore", pw.ConvergenceWarning)
    with tempfile.TemporaryDirectory() as name:
        if args.what == "commands":
            print(commands_table(args.build / "pilotwalk", Path(name)))
        else:
            print(kernels_table(args.build, Path(name)))


if __name__ == "__main__":
    main()
