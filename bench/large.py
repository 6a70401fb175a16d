#!/usr/bin/env python3
"""Measures pilotwalk, and CmdStan if it is installed, on large regressions with made-up data.

The reference answers come from numerical integration or a Laplace fit, not from either sampler.
"""

import argparse
import sys
from dataclasses import replace

import numpy as np
from scipy import special

from harness import options, table
from harness.measure import Result, Store
from harness.ours import Pilotwalk
from harness.peers import cmdstan
from harness.posteriors import Posterior, Reference

ROWS_PER_GROUP = 5
GRID = 41  # Points per side for the two deviations; the integrand is smooth and near normal.


def hierarchical(dimension: int) -> Posterior:
    """Varying intercepts and two slopes. Given the two deviations, the rest is normal."""
    random, groups, each = np.random.default_rng(1), dimension - 5, ROWS_PER_GROUP
    group = np.repeat(np.arange(groups), each)
    x = random.normal(size=(len(group), 2)).round(3)
    noise = 0.5 * random.normal(size=groups)[group] + random.normal(size=len(group))
    y = (1 + x @ [0.5, -0.3] + noise).round(3)
    data = {"N": len(y), "J": groups, "K": 2, "X": x.tolist(), "y": y.tolist()}

    columns = np.column_stack([np.ones(len(y)), x, y])
    sums = columns.reshape(groups, each, -1).sum(axis=1)
    products, sum_products = columns.T @ columns, sums.T @ sums
    offsets = np.linspace(-5, 5, GRID) / np.sqrt(groups)
    log_weights, means, variances = [], [], []
    for tau in 0.5 * np.exp(1.5 * offsets):
        for sigma in np.exp(0.5 * offsets):
            total = sigma**2 + each * tau**2
            gram = (products - tau**2 / total * sum_products) / sigma**2
            covariance = np.linalg.inv(gram[:3, :3] + np.eye(3) / 25)
            fixed = covariance @ gram[:3, 3]
            deviance = gram[3, 3] - fixed @ gram[:3, 3] - np.linalg.slogdet(covariance)[1]
            deviance += groups * np.log(total * sigma ** (2 * each - 2)) + (tau**2 + sigma**2) / 4
            log_weights.append(np.log(tau * sigma) - deviance / 2)
            loading = tau / total * sums
            spread = sigma**2 / total + (loading[:, :3] @ covariance * loading[:, :3]).sum(axis=1)
            means.append(np.r_[tau, sigma, fixed, loading[:, 3] - loading[:, :3] @ fixed])
            variances.append(np.r_[0, 0, covariance.diagonal(), spread])
    weights = special.softmax(log_weights)
    mean = weights @ means
    sd = np.sqrt(weights @ (variances + np.square(means - mean)))
    names = ["tau", "sigma", "mu", "beta[1]", "beta[2]", *(f"z[{j + 1}]" for j in range(groups))]
    reference = Reference(dict(zip(names, zip(mean, sd, strict=True), strict=True)))
    return Posterior("groups-hierarchical", data | {"group": (group + 1).tolist()}, reference)


def logistic(rows: int) -> Posterior:
    """20 correlated predictors. With this many rows the posterior is as good as normal."""
    random, predictors = np.random.default_rng(1), 20
    x = (random.normal(size=(rows, predictors)) + 0.5 * random.normal(size=(rows, 1))).round(2)
    design = np.column_stack([np.ones(rows), x])
    mode = random.normal(0, 0.25, predictors + 1)
    y = random.binomial(1, special.expit(design @ mode))
    for _ in range(4):
        chance = special.expit(design @ mode)
        curvature = (design.T * chance * (1 - chance)) @ design + np.eye(len(mode)) / 2.5**2
        mode += np.linalg.solve(curvature, design.T @ (y - chance) - mode / 2.5**2)
    sd = np.sqrt(np.linalg.inv(curvature).diagonal())
    names = ["alpha", *(f"beta[{k + 1}]" for k in range(predictors))]
    reference = Reference(dict(zip(names, zip(mode, sd, strict=True), strict=True)))
    data = {"N": rows, "K": predictors, "X": x.tolist(), "y": y.tolist()}
    return Posterior("rows-logistic", data, reference)


def stan_result(args: argparse.Namespace, posterior: Posterior, key: str) -> list[Result]:
    store = Store(args.results)
    if args.cmdstan and not store.load("stan-diag", key):
        rows = args.stan_rows
        smaller = logistic(rows) if rows else posterior
        result = cmdstan.run(smaller, 1, args.results, "diag_e")
        growth = args.size / rows if rows else 1
        result = replace(
            result,
            fixed_seconds=result.fixed_seconds * growth,
            production_seconds=result.production_seconds * growth,
            winner=f"seconds scaled up from {rows:,} rows" if rows else "",
        )
        store.save("stan-diag", key, 1, result)
    return store.load("stan-diag", key)


def main() -> int:
    parser = options.parser(__doc__)
    add = parser.add_argument
    add("model", choices=["hierarchical", "logistic"])
    add("size", type=int, help="dimensions for hierarchical, and rows for logistic")
    add("--cmdstan", action="store_true", help="run CmdStan, unless its result is kept")
    add("--stan-rows", type=int, help="give CmdStan fewer rows, and scale its seconds up")
    add("--peers-only", action="store_true", help="do not run pilotwalk")
    args = parser.parse_args()
    if args.cmdstan and not cmdstan.installed():
        parser.error("--cmdstan needs CMDSTAN to name CmdStan's folder")
    if args.stan_rows and args.model != "logistic":
        parser.error("--stan-rows is for the logistic model")

    posterior = {"hierarchical": hierarchical, "logistic": logistic}[args.model](args.size)
    key = f"{args.model}-{args.size}"
    runs = {"CmdStan": stan_result(args, posterior, key)}
    if not args.peers_only:
        options.require_executable(args.build)
        pilotwalk = Pilotwalk(args.build, overrides=args.set, threads=args.threads, weighs=True)
        recipe = pilotwalk.stage(posterior, args.results)
        runs["pilotwalk"] = [pilotwalk.run(posterior, recipe, seed) for seed in args.seeds]
    print(table.large_table({f"{key}, {name}": results for name, results in runs.items()}))
    for result in (result for results in runs.values() for result in results if result.fault):
        print(result.fault, file=sys.stderr)
    return int(any(result.fault for result in runs.get("pilotwalk", [])))


if __name__ == "__main__":
    sys.exit(main())
