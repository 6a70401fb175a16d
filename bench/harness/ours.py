"""Runs the pilotwalk executable on a posterior."""

import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .measure import GOAL, Result, judged, read_stan_csv, without_sampler_columns, write_if_changed
from .posteriors import MODELS, Posterior

UNTRUSTED = 3  # The exit status of a run that finished but doubts its own result.
MEASURES_MEMORY = sys.platform == "linux" and shutil.which("time") is not None


@dataclass(frozen=True)
class Pilotwalk:
    build: Path
    form: str = "native"
    overrides: Sequence[str] = ()
    threads: int | None = None
    weighs: bool = False  # Measures peak memory, which adds a second process to the time.

    @property
    def executable(self) -> Path:
        return self.build / "pilotwalk"

    def stage(self, posterior: Posterior, folder: Path) -> Path:
        """Puts the recipe beside its data and model, and returns its path."""
        folder = folder / "recipes" / posterior.name
        data = write_if_changed(folder / f"{posterior.data_name}.json", posterior.text.encode())
        if self.form == "stan":
            source = MODELS / "stan" / f"{posterior.name}.stan"
            write_if_changed(folder / source.name, source.read_bytes())
            text = f"data: {data.name}\nmodel: {{stan: {source.name}}}\n"
            recipe = write_if_changed(folder / "stan.yaml", text.encode())
            # Compiles the model now, so that no run is charged for it.
            subprocess.run([self.executable, "check", recipe], capture_output=True, check=False)
            return recipe
        plugin = self.build / "bench" / f"{posterior.label}.so"
        if plugin.exists():
            write_if_changed(folder / plugin.name, plugin.read_bytes())
        source = MODELS / "recipes" / f"{posterior.name}.yaml"
        return write_if_changed(folder / "recipe.yaml", source.read_bytes())

    def run(self, posterior: Posterior, recipe: Path, seed: int) -> Result:
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch) / "run"
            command = [str(self.executable), "run", str(recipe), "--quiet"]
            command += ["--out", str(out), "--seed", str(seed)]
            command += [word for setting in self.overrides for word in ("--set", setting)]
            command += ["--threads", str(self.threads)] if self.threads else []
            memory = Path(scratch) / "memory" if self.weighs and MEASURES_MEMORY else None
            status, seconds, megabytes, errors = _timed(command, memory)
            chains = sorted(out.glob("chain-*.csv"))
            if status not in (0, UNTRUSTED) or not chains:
                return Result(fault=f"exit {status}: {errors.strip()[:300]}")
            summary = json.loads((out / "summary.json").read_text())
            result = judged(posterior, without_sampler_columns(read_stan_csv(chains)))
        if status == UNTRUSTED:
            reasons = [result.fault or "the answer is right", *summary["warnings"][:1]]
            result = replace(result, flagged=True, fault="; ".join(reasons)[:300])
        counts = summary["evaluations"]
        winners = [row["kernel"] for row in summary["candidates"] if row["chosen"]]
        return replace(
            result,
            pilot=counts["pilot"],
            burn_in=counts["burn_in"],
            production=counts["production"],
            # The whole process is charged, and gets no credit for passing the goal.
            fixed_seconds=seconds * max(1, GOAL / result.ess),
            winner="+".join(dict.fromkeys(winners)),
            megabytes=megabytes,
        )


def _timed(command: list[str], memory: Path | None) -> tuple[int, float, float, str]:
    """Runs a command. Returns its exit status, seconds, peak megabytes and standard error."""
    # A child of this process would inherit its peak memory, so GNU time stands between them.
    timer = ["time", "--quiet", "-f%M", f"-o{memory}"] if memory else []
    start = time.perf_counter()
    run = subprocess.run([*timer, *command], capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    megabytes = int(memory.read_text()) / 1024 if memory else math.nan
    return run.returncode, seconds, megabytes, run.stderr
