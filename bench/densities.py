"""The 13 smooth posteriors in NumPy, for samplers that take a Python function.

`density(name, data)` gives a log density on the natural scale that takes one row per point. Sums
over the data are vectorised across points. Recursions run on plain floats, which is faster for
batches of a few dozen.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import signal

Array = NDArray[np.float64]
Data = dict[str, Array]
Function = Callable[[Array], Array]
Kind = Literal["real", "positive", "unit", "ordered", "positive_ordered"]


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind = "real"
    size: int | None = None

    def columns(self) -> list[str]:
        return [f"{self.name}[{i + 1}]" for i in range(self.size)] if self.size else [self.name]


@dataclass(frozen=True)
class Density:
    parameters: Sequence[Parameter]
    log_density: Function
    start: Sequence[float]  # A point in the basin of the main mode.
    # The published quantities that are not parameters here, from the columns that are.
    derived: Callable[[Data], Data] = lambda _: {}

    def columns(self) -> list[str]:
        return [column for parameter in self.parameters for column in parameter.columns()]


def _normal(x: Array, mean: Any, sd: Any) -> Array:
    """Summed along each row, for a constant deviation."""
    return np.asarray(-0.5 * np.square((x - mean) / sd).sum(axis=1))


def _student(x: Array, freedom: float, centre: float, scale: float) -> Array:
    return -(freedom + 1) / 2 * np.log1p(np.square((x - centre) / scale) / freedom)


def _regression(
    coefficients: Sequence[Parameter],
    predictors: Sequence[Any],
    response: Array,
    prior: Function | None = None,
) -> Density:
    design = np.array(np.broadcast_arrays(*predictors), dtype=float)

    def log_density(x: Array) -> Array:
        residuals = x[:, :-1] @ design
        residuals -= response
        squares, sigma = np.einsum("ij,ij->i", residuals, residuals), x[:, -1]
        likelihood: Array = -len(response) * np.log(sigma) - 0.5 * squares / sigma**2
        return likelihood + prior(x) if prior else likelihood

    fit = np.linalg.lstsq(design.T, response, rcond=None)[0]
    start = [*fit, float(np.std(response - fit @ design))]
    return Density([*coefficients, Parameter("sigma", "positive")], log_density, start)


def _betas(predictors: Sequence[Any], response: Array, prior: Function | None = None) -> Density:
    return _regression([Parameter("beta", size=len(predictors))], predictors, response, prior)


def kidscore_interaction(d: Data) -> Density:
    predictors = [1, d["mom_hs"], d["mom_iq"], d["mom_hs"] * d["mom_iq"]]
    return _betas(predictors, d["kid_score"], lambda x: _student(x[:, -1], 1, 0, 2.5))


def earn_height(d: Data) -> Density:
    return _betas([1, d["height"]], d["earn"])


def kilpisjarvi(d: Data) -> Density:
    mean, sd = np.array([[d["pmualpha"], d["pmubeta"]], [d["psalpha"], d["psbeta"]]])
    coefficients = [Parameter("alpha"), Parameter("beta")]
    return _regression(coefficients, [1, d["x"]], d["y"], lambda x: _normal(x[:, :2], mean, sd))


def nes(d: Data) -> Density:
    ages = [d["age_discrete"] == group for group in (2, 3, 4)]
    rest = [d["educ1"], d["gender"], d["income"]]
    return _betas([1, d["real_ideo"], d["race_adj"], *ages, *rest], d["partyid7"])


def logmesquite(d: Data) -> Density:
    sizes = ("diam1", "diam2", "canopy_height", "total_height", "density")
    return _betas([1, *(np.log(d[size]) for size in sizes), d["group"]], np.log(d["weight"]))


def diamonds(d: Data) -> Density:
    def prior(x: Array) -> Array:
        slopes = _normal(x[:, :-2], 0, 1)
        return slopes + _student(x[:, -2], 3, 8, 10) + _student(x[:, -1], 3, 0, 10)

    centred = (d["X"] - d["X"].mean(axis=0)).T[1:]
    coefficients = [Parameter("b", size=len(centred)), Parameter("Intercept")]
    return _regression(coefficients, [*centred, 1], d["Y"], prior)


def ark(d: Data) -> Density:
    def prior(x: Array) -> Array:
        return _normal(x[:, :-1], 0, 10) + _student(x[:, -1], 1, 0, 2.5)

    y, order = d["y"], int(d["K"])
    lags = [y[order - lag : -lag] for lag in range(1, order + 1)]
    coefficients = [Parameter("alpha"), Parameter("beta", size=order)]
    return _regression(coefficients, [1, *lags], y[order:], prior)


def garch11(d: Data) -> Density:
    """`share` is beta1 over its upper bound, 1 - alpha1."""

    def log_density(x: Array) -> Array:
        squares = np.square(d["y"] - x[:, :1])
        shocks = np.empty_like(squares)
        shocks[:, 0] = d["sigma1"] ** 2
        shocks[:, 1:] = x[:, 1:2] + x[:, 2:3] * squares[:, :-1]
        rows = zip(x[:, 3] * (1 - x[:, 2]), shocks, strict=True)
        variance = np.array([signal.lfilter([1], [1, -beta1], row) for beta1, row in rows])
        deviance = (np.log(variance) + squares / variance).sum(axis=1)
        return np.asarray(np.log1p(-x[:, 2]) - 0.5 * deviance)

    parameters = [Parameter("mu"), Parameter("alpha0", "positive")]
    parameters += [Parameter("alpha1", "unit"), Parameter("share", "unit")]
    return Density(
        parameters,
        log_density,
        [float(d["y"].mean()), 1, 0.5, 0.5],
        lambda c: {"beta1": c["share"] * (1 - c["alpha1"])},
    )


def eight_schools_noncentered(d: Data) -> Density:
    def log_density(x: Array) -> Array:
        mu, tau, z = x[:, :1], x[:, 1:2], x[:, 2:]
        prior = _normal(mu, 0, 5) + _student(tau[:, 0], 1, 0, 5) + _normal(z, 0, 1)
        return prior + _normal(mu + tau * z, d["y"], d["sigma"])

    schools = range(1, int(d["J"]) + 1)
    return Density(
        [Parameter("mu"), Parameter("tau", "positive"), Parameter("z", size=len(schools))],
        log_density,
        [0, 1] + [0] * len(schools),
        lambda c: {f"theta[{j}]": c["mu"] + c["tau"] * c[f"z[{j}]"] for j in schools},
    )


def _log_populations(point: list[float], times: list[float]) -> list[tuple[float, float]]:
    """Classical Runge-Kutta on the logs; four steps a year match the published tolerance."""
    birth, eaten, death, fed = point[:4]
    exp, now = math.exp, 0.0
    path = [(u := math.log(point[4]), v := math.log(point[5]))]
    for time in times:
        h, now = (time - now) / 4, time
        for _ in range(4):
            u1, v1 = birth - eaten * exp(v), fed * exp(u) - death
            u2, v2 = birth - eaten * exp(v + h / 2 * v1), fed * exp(u + h / 2 * u1) - death
            u3, v3 = birth - eaten * exp(v + h / 2 * v2), fed * exp(u + h / 2 * u2) - death
            u4, v4 = birth - eaten * exp(v + h * v3), fed * exp(u + h * u3) - death
            u += h / 6 * (u1 + 2 * (u2 + u3) + u4)
            v += h / 6 * (v1 + 2 * (v2 + v3) + v4)
        path.append((u, v))
    return path


def lotka_volterra(d: Data) -> Density:
    observed, times = np.log(np.vstack([d["y_init"], d["y"]])), d["ts"].tolist()
    mean, sd = np.array([[1, 0.05, 1, 0.05], [0.5, 0.05, 0.5, 0.05]])
    log_medians = np.array([math.log(10), math.log(10), -1, -1])

    def solve(point: list[float]) -> list[tuple[float, float]]:
        try:
            return _log_populations(point, times)
        except (OverflowError, ValueError):
            return [(math.inf, math.inf)] * len(observed)

    def log_density(x: Array) -> Array:
        squares = np.square(np.array([solve(point) for point in x.tolist()]) - observed).sum(axis=1)
        logs = np.log(x[:, 4:])
        prior = _normal(x[:, :4], mean, sd) + _normal(logs, log_medians, 1) - logs.sum(axis=1)
        misfit = len(observed) * logs[:, 2:] + 0.5 * squares / x[:, 6:] ** 2
        return np.asarray(prior - misfit.sum(axis=1))

    sizes = {"theta": 4, "z_init": 2, "sigma": 2}
    parameters = [Parameter(name, "positive", size) for name, size in sizes.items()]
    return Density(parameters, log_density, [0.55, 0.028, 0.8, 0.024, 34, 6, 0.25, 0.25])


def low_dim_gauss_mix(d: Data) -> Density:
    def log_density(x: Array) -> Array:
        mu, sigma, theta = x[:, :2], x[:, 2:4], x[:, 4:]
        parts = np.exp(-0.5 * np.square((d["y"] - mu[..., None]) / sigma[..., None]))
        mixture = np.einsum("ik,ikn->in", np.hstack([theta, 1 - theta]) / sigma, parts)
        prior = _normal(x[:, :4], 0, 2) + 4 * np.log(theta * (1 - theta))[:, 0]
        return np.asarray(prior + np.log(mixture).sum(axis=1))

    parameters = [Parameter("mu", "ordered", 2), Parameter("sigma", "positive", 2)]
    return Density([*parameters, Parameter("theta", "unit")], log_density, [-3, 3, 1, 1, 0.5])


def _forward(to_first: list[float], emissions: list[list[float]]) -> float:
    """The log likelihood of a two-state chain, given each state's chance of moving to the first."""
    from_first, from_second = to_first
    first, total = 0.5, 0.0
    for one, two in emissions:
        evidence = first * one + (1 - first) * two
        if evidence <= 0:  # Far out, rounding can take it below zero.
            return -math.inf
        first = from_second + (from_first - from_second) * first * one / evidence
        total += math.log(evidence)
    return total


def hmm_example(d: Data) -> Density:
    """`to_first` holds the first element of each transition row."""

    def log_density(x: Array) -> Array:
        emissions = np.exp(-0.5 * np.square(d["y"][:, None] - x[:, None, 2:]))
        likelihood = np.array(list(map(_forward, x[:, :2].tolist(), emissions.tolist())))
        return np.asarray(likelihood + _normal(x[:, 2:], np.array([3, 10]), 1))

    def rows(c: Data) -> Data:
        firsts = {f"theta{k}[1]": c[f"to_first[{k}]"] for k in (1, 2)}
        return firsts | {f"theta{k}[2]": 1 - c[f"to_first[{k}]"] for k in (1, 2)}

    parameters = [Parameter("to_first", "unit", 2), Parameter("mu", "positive_ordered", 2)]
    return Density(parameters, log_density, [0.5, 0.5, 3, 10], rows)


def wells_daae_c_model(d: Data) -> Density:
    far, toxic = (d["dist"] - d["dist"].mean()) / 100, d["arsenic"] - d["arsenic"].mean()
    design = np.array([np.ones_like(far), far, toxic, far * toxic, d["assoc"], d["educ"] / 4])
    against = design * (1 - 2 * d["switched"])
    return Density(
        [Parameter("alpha"), Parameter("beta", size=5)],
        lambda x: -np.log1p(np.exp(x @ against)).sum(axis=1),
        [0] * 6,
    )


_MODELS = {
    model.__name__: model
    for model in (
        kidscore_interaction,
        earn_height,
        kilpisjarvi,
        nes,
        logmesquite,
        diamonds,
        ark,
        garch11,
        eight_schools_noncentered,
        lotka_volterra,
        low_dim_gauss_mix,
        hmm_example,
        wells_daae_c_model,
    )
}


def density(name: str, data: dict[str, Any]) -> Density:
    """For a posteriordb name such as `earnings-earn_height`, and its data as read from JSON."""
    arrays = {key: np.asarray(value, dtype=float) for key, value in data.items()}
    return _MODELS[name.partition("-")[2].lower()](arrays)
