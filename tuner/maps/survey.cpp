#include "pilotwalk/tuner/maps/survey.hpp"

#include <numeric>

#include "pilotwalk/samplers/maps/link.hpp"
#include "pilotwalk/tuner/fit/gradient_shapes.hpp"
#include "pilotwalk/tuner/fit/linear.hpp"

namespace pilotwalk {
namespace {

/// Gradients in a neck are rightly huge, so only those far beyond the rest are tamed.
constexpr double most_leverage = 1e4;
/// Summed over the coordinates, this much Fisher divergence costs about 5% in acceptance.
constexpr double negligible_total = 0.02;
/// A point with this share of the mean weight counts in full: gradients need no equilibrium.
constexpr double full_weight = 0.25;
constexpr double least_weight = 0.01;

}  // namespace

Survey::Survey(const Sample& sample, Vector given_centres, Vector given_units)
    : centres(std::move(given_centres)), units(std::move(given_units)) {
  const std::size_t n = sample.points.size();
  const Vector weights = tamed_weights(sample, most_leverage);
  Indices order(n);
  std::iota(order.begin(), order.end(), 0);
  const auto held =
      std::ranges::stable_partition(order, [&](std::size_t k) { return !is_held_out(k, n); });
  training = held.begin() - order.begin();
  const auto d = std::ssize(sample.points.front().x);
  z.resize(std::ssize(order), d);
  g.resize(z.rows(), d);
  roots.resize(z.rows());
  for (Eigen::Index row = 0; const std::size_t k : order) {
    z.row(row) = view(sample.points[k].x);
    g.row(row) = view(sample.points[k].gradient);
    roots[row++] = weights[k];
  }
  const Eigen::ArrayXd shares = roots / roots.sum();
  roots = shares.sqrt();
  for (Eigen::Index i = std::ssize(centres); i < d; ++i) {
    // From the first point, so that a coordinate that never moved has a unit of exactly 0.
    centres.push_back(z(0, i) + (shares * (z.col(i) - z(0, i))).sum());
    units.push_back(std::sqrt((shares * (z.col(i) - centres.back()).square()).sum()));
  }
  z.rowwise() -= view(centres).array().transpose();
  z.rowwise() /= view(units).array().transpose();
  g.rowwise() *= view(units).array().transpose();
  levelled = z.max(-Link::product_reach).min(Link::product_reach);
  negligible = negligible_total / static_cast<double>(d);
}

double Survey::held_out(const Eigen::ArrayXd& residual) const {
  const Eigen::Index held = rows() - training;
  const double loss = residual.tail(held).square().sum() / roots.tail(held).square().sum();
  return loss < infinity ? loss : infinity;
}

Sample thinned(const Sample& sample, std::size_t most) {
  const double mean = view(sample.weights).mean();
  std::vector<std::pair<const Point*, double>> distinct;
  double total = 0;
  for (std::size_t k = 0; k < sample.points.size(); ++k) {
    const double weight = std::min(1.0, sample.weights[k] / (full_weight * mean));
    if (!(weight > least_weight)) continue;
    if (!distinct.empty() && distinct.back().first->x == sample.points[k].x) continue;
    distinct.emplace_back(&sample.points[k], weight);
    total += weight;
  }
  const double spacing = distinct.size() > most ? total / static_cast<double>(most) : least_weight;
  Sample result;
  double owed = 0;
  for (const auto& [point, weight] : distinct) {
    owed += std::min(weight, spacing);
    if (owed < spacing) continue;
    owed -= spacing;
    result.points.push_back(*point);
    result.weights.push_back(std::max(weight, spacing));
  }
  return result;
}

}  // namespace pilotwalk
