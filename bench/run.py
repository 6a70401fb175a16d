#!/usr/bin/env python3
"""Measures the cost of reaching an ESS of 2,000 on 18 posteriors, and checks every answer.

docs/benchmark.md describes the method. Exits 1 if a run of pilotwalk is not right.
"""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness import options, peers, posteriors, table
from harness.measure import Result, Store
from harness.ours import Pilotwalk
from harness.posteriors import Posterior

# Each heading, and the recorded costs of which it takes the least.
BASELINES = {"walk": ("ideal_walk",), "Stan": ("cmdstan_diagonal", "cmdstan_dense")}


def parse() -> argparse.Namespace:
    parser = options.parser(__doc__)
    add = parser.add_argument
    add("posteriordb", type=Path, help="posteriordb's posterior_database folder")
    add("references", type=Path, nargs="?", help="default: references.json beside that folder")
    add("--baselines", type=Path, help="recorded costs; default: baselines.json, likewise")
    add(
        "--only",
        type=options.words,
        default=["all"],
        metavar="A,B",
        help=f"sets ({', '.join(posteriors.SETS)}) or parts of posteriors' names",
    )
    add("--form", choices=["native", "stan"], default="native", help="native: formula or plugin")
    add("--peers", type=options.words, default=[], help=f"all, or of {', '.join(peers.PEERS)}")
    add("--peer-seeds", type=int, default=1, metavar="N", help="seeds per peer (default 1)")
    add("--peers-only", action="store_true", help="fill the results folder, and print no tables")
    add("--fresh", action="store_true", help="rerun peers whose results are already kept")
    add("--budget", type=float, default=float("inf"), help="start no peer after these seconds")
    args = parser.parse_args()

    if not (args.posteriordb / "data" / "data").is_dir():
        parser.error(f"{args.posteriordb} has no data/data; give the posterior_database folder")
    for file in filter(None, (args.references, args.baselines)):
        if not file.is_file():
            parser.error(f"{file} is not a file")
    args.names = []
    for word in args.only:
        names = posteriors.SETS.get(word) or [n for n in posteriors.SETS["all"] if word in n]
        if not names:
            parser.error(f"--only: no posterior or set is called {word}")
        args.names += [name for name in names if name not in args.names]
    if args.peers == ["all"]:
        args.peers = list(peers.PEERS)
    if unknown := set(args.peers) - set(peers.PEERS):
        parser.error(f"--peers: {', '.join(unknown)} is not one of {', '.join(peers.PEERS)}")
    return args


def read_beside(database: Path, given: Path | None, default: str) -> dict[str, Any]:
    path = given or database.resolve().parent / default
    return dict(json.loads(path.read_text())) if path.exists() else {}


def recorded_costs(
    recorded: dict[str, Any], chosen: Sequence[Posterior]
) -> dict[str, dict[str, float]]:
    return {
        heading: {
            posterior.label: min(costs)
            for posterior in chosen
            if (costs := [c for k, c in recorded.get(posterior.name, {}).items() if k in keys])
        }
        for heading, keys in BASELINES.items()
        if recorded
    }


def run_peers(args: argparse.Namespace, chosen: Sequence[Posterior], store: Store) -> None:
    deadline = time.monotonic() + args.budget
    for name in args.peers:
        peer = peers.PEERS[name]
        if not peer.installed():
            print(f"{name} is not installed here; only kept results are shown", file=sys.stderr)
            continue
        for seed in range(1, args.peer_seeds + 1):
            for posterior in (p for p in chosen if p.name in peer.posteriors):
                if store.path(name, posterior.name, seed).exists() and not args.fresh:
                    continue
                if time.monotonic() >= deadline:
                    print("out of budget; run again to go on", file=sys.stderr)
                    return
                result = peer.run(posterior, seed, store.folder)
                store.save(name, posterior.name, seed, result)
                cost, seconds = table.figure(result.cost), table.figure(result.seconds)
                print(name, posterior.label, cost, f"{seconds} s", result.verdict, file=sys.stderr)


def run_ours(args: argparse.Namespace, posterior: Posterior, store: Store) -> list[Result]:
    pilotwalk = Pilotwalk(args.build, args.form, args.set, args.threads)
    recipe = pilotwalk.stage(posterior, store.folder)
    results = []
    for seed in args.seeds:
        results.append(result := pilotwalk.run(posterior, recipe, seed))
        if result.fault:
            print(
                f"{posterior.label} seed {seed} {result.verdict}: {result.fault}", file=sys.stderr
            )
    return results


def main() -> int:
    args = parse()
    store = Store(args.results)
    references = read_beside(args.posteriordb, args.references, "references.json")
    chosen = [posteriors.load(args.posteriordb, name, references) for name in args.names]
    run_peers(args, chosen, store)
    if args.peers_only:
        return 0

    options.require_executable(args.build)
    ours = {posterior.label: run_ours(args, posterior, store) for posterior in chosen}
    recorded = read_beside(args.posteriordb, args.baselines, "baselines.json")
    for names in (posteriors.SMOOTH, posteriors.HARD):
        group = [posterior for posterior in chosen if posterior.name in names]
        if not group:
            continue
        runs = {posterior.label: ours[posterior.label] for posterior in group}
        print(table.own_table(runs, recorded_costs(recorded, group)), end="\n\n")
        shown = args.peer_seeds if args.fresh else None  # Later seeds would be from another run.
        theirs = {
            name: {p.label: store.load(name, p.name)[:shown] for p in group} for name in args.peers
        }
        for measure in ("cost", "seconds") if theirs else ():
            print(table.peer_table(runs, theirs, measure), end="\n\n")
    return int(any(result.fault for results in ours.values() for result in results))


if __name__ == "__main__":
    sys.exit(main())
