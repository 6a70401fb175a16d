#include "pilotwalk/tuner/maps/fit_map.hpp"

#include <numbers>

#include "pilotwalk/samplers/engine/driver.hpp"
#include "pilotwalk/targets/callable.hpp"
#include "pilotwalk/tuner/fit/fisher.hpp"
#include "support/catch.hpp"

using namespace pilotwalk;
using Eigen::VectorXd;

namespace {

using Draw = std::function<void(Random&, Vector&)>;

MapPtr fit(const Target& target, const Draw& draw, std::size_t count = 300) {
  Random random(1);
  Sample sample{std::vector(count, Point(target.space().dimension())), Vector(count, 1)};
  for (Point& point : sample.points) draw(random, point.x);
  Driver(target, {.threads = 1}).evaluate({}, sample.points, Need::gradient);
  return fit_map(target, sample).map;
}

/// The variance of log(target / N(0, I)) behind a map, over draws from the normal.
double mismatch(const Target& target, const MapPtr& map) {
  REQUIRE(map);
  Random random(2);
  std::vector<Point> points(500, Point(target.space().dimension()));
  for (Point& point : points) random.normals(point.x);
  Driver(target, {.threads = 1}).evaluate(Warp().behind(map), points);
  Eigen::ArrayXd logs(points.size());
  for (Eigen::Index k = 0; const Point& p : points) logs[k++] = p.log_density + dot(p.x, p.x) / 2;
  return (logs - logs.mean()).square().mean();
}

/// theta ~ normal(mu, exp(h)) and y ~ normal(theta, sigma), in one flat vector that ends with mu
/// and h. The coordinates are theta / exp(c h) less c mu / exp(c h): c = 1 is non-centred.
Target hierarchy(Eigen::Index groups, double c, double unit = 1) {
  return {{real("x", groups + 2)}, [=](const VectorXd& scaled, VectorXd& g) {
            const VectorXd x = scaled / unit;
            const double mu = x[groups];
            const double h = x[groups + 1];
            double value = -square(mu / 2) / 2 - square(h) / 2;
            g.tail(2) << -mu / 4, -h;
            for (Eigen::Index j = 0; j < groups; ++j) {
              const double lift = std::exp(c * h);
              const double sigma = 1 + static_cast<double>(j % 3);
              const double z = (lift * x[j] + (c - 1) * mu) * std::exp(-h);
              const double e = (3 * std::sin(j) - lift * x[j] - c * mu) / sigma;
              value += (c - 1) * h - (square(z) + square(e)) / 2;
              g[j] = lift * (e / sigma - z * std::exp(-h));
              g[groups] += c * e / sigma - (c - 1) * z * std::exp(-h);
              g[groups + 1] += c - 1 + square(z) + c * x[j] * g[j];
            }
            g /= unit;
            return value;
          }};
}

Target line(const std::function<double(double)>& value,
            const std::function<double(double)>& slope) {
  return {{real("x")}, [=](const VectorXd& x, VectorXd& g) {
            g[0] = slope(x[0]);
            return value(x[0]);
          }};
}

}  // namespace

TEST_CASE("a map fitted to the mouth of a funnel reaches into its neck") {
  const Target funnel({real("x", 10)}, [](const VectorXd& x, VectorXd& g) {
    const double squares = x.head(9).squaredNorm() * std::exp(-x[9]);
    g = -x * std::exp(-x[9]);
    g[9] = -x[9] / 9 - 4.5 + squares / 2;
    return -square(x[9]) / 18 - 4.5 * x[9] - squares / 2;
  });
  const MapPtr map = fit(funnel, [](Random& random, Vector& x) {
    random.normals(x);
    x[9] = 1 + 3 * random.uniform();
    for (int i = 0; i < 9; ++i) x[i] *= std::exp(x[9] / 2);
  });
  CHECK(mismatch(funnel, map) < 0.05);
}

TEST_CASE("a map normalises a hierarchy however it is centred, in any units") {
  const double c = GENERATE(0.0, 1.0);
  const double unit = GENERATE(1.0, 1e12);
  const Eigen::Index groups = GENERATE(8, 300);
  const Target target = hierarchy(groups, c, unit);
  const MapPtr map = fit(target, [&](Random& random, Vector& x) {
    random.normals(x);
    const double root = std::sqrt(static_cast<double>(groups));
    const double mu = x[groups] *= 2 / root;
    const double h = x[groups + 1] = 0.4 + 2 * x[groups + 1] / root;
    for (Eigen::Index j = 0; j < groups; ++j) {
      const double data = 1 / square(1 + static_cast<double>(j % 3));
      const double precision = std::exp(-2 * h) + data;
      const double theta =
          mu + data * (3 * std::sin(j) - mu) / precision + x[j] / std::sqrt(precision);
      x[j] = (theta - c * mu) * std::exp(-c * h);
    }
    for (double& value : x) value *= unit;
  });
  CAPTURE(c, unit, groups);
  CHECK(mismatch(target, map) < 0.1);
}

TEST_CASE("a map straightens a thin banana, whichever coordinate comes first") {
  const int a = GENERATE(0, 1);
  const Target banana({real("x", 2)}, [=](const VectorXd& x, VectorXd& g) {
    const double gap = (x[1 - a] - square(x[a])) / 0.01;
    g[a] = -x[a] + 2 * x[a] * gap / 0.01;
    g[1 - a] = -gap / 0.01;
    return -(square(x[a]) + square(gap)) / 2;
  });
  const MapPtr map = fit(banana, [=](Random& random, Vector& x) {
    x[a] = 0.6 * random.normal();
    x[1 - a] = square(x[a]) + 0.01 * random.normal();
  });
  CHECK(mismatch(banana, map) < 0.05);
}

TEST_CASE("a map gives a normal the tails of a Cauchy and the skew of a log-gamma") {
  const Target cauchy = line([](double x) { return -std::log1p(x * x); },
                             [](double x) { return -2 * x / (1 + x * x); });
  CHECK(mismatch(cauchy, fit(cauchy, [](Random& random, Vector& x) {
                   x[0] = std::tan(std::numbers::pi * random.uniform());
                 })) < 0.05);
  const Target gamma = line([](double x) { return 0.1 * x - std::exp(x); },
                            [](double x) { return 0.1 - std::exp(x); });
  CHECK(mismatch(gamma, fit(gamma, [](Random& random, Vector& x) {
                   x[0] = std::log(random.gamma(0.1));
                 })) < 0.05);
}

TEST_CASE("a normal gets no nonlinear terms, and stuck or few points get no map") {
  const Target normal({real("x", 3)}, [](const VectorXd& x, VectorXd& g) {
    g << -x[0] + (x[1] - x[0]) * 1e8, (x[0] - x[1]) * 1e8, -x[2];
    return -(square(x[0]) + square(x[1] - x[0]) * 1e8 + square(x[2])) / 2;
  });
  Random random(1);
  Sample sample{std::vector(200, Point(3)), Vector(200, 1)};
  for (Point& point : sample.points) {
    random.normals(point.x);
    point.x[1] = point.x[0] + 1e-4 * point.x[1];
  }
  Driver(normal, {.threads = 1}).evaluate({}, sample.points, Need::gradient);
  const FittedMap fitted = fit_map(normal, sample);
  CHECK(fitted.linear);
  CHECK(mismatch(normal, fitted.map) < 0.05);
  CHECK_FALSE(fit(normal, [](Random&, Vector& x) { x = {1, 1, 1}; }));
  CHECK_FALSE(fit(normal, [](Random& own, Vector& x) { own.normals(x); }, 10));
}

TEST_CASE("a map follows a hierarchy's neck far beyond the points that it saw") {
  const Target target({real("h"), real("theta", 6)}, [](const VectorXd& x, VectorXd& g) {
    const Eigen::ArrayXd theta = x.tail(6);
    const double precision = std::exp(-2 * x[0]);
    g[0] = precision * theta.square().sum() - 6 - x[0];
    g.tail(6) = -precision * theta - (theta - 1).tanh();
    return -square(x[0]) / 2 - 6 * x[0] -
           (precision * theta.square() / 2 + (theta - 1).cosh().log()).sum();
  });
  const MapPtr map = fit(target, [](Random& random, Vector& x) {
    random.normals(x);
    x[0] *= 0.3;
    for (double& theta : std::span(x).subspan(1)) theta = 0.4 + 0.8 * std::exp(x[0]) * theta;
  });
  REQUIRE(map);
  // Twenty deviations down, a child's width is the prior's. A straight line would be 10 times out.
  Vector u(7);
  u[0] = -6;
  Vector middle(7);
  Vector aside(7);
  map->inverse(u, middle);
  u[3] = std::exp(u[0]);
  map->inverse(u, aside);
  CHECK(std::abs(std::log(aside[3] - middle[3])) < 1);
}
