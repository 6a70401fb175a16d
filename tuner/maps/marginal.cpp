#include "pilotwalk/tuner/maps/marginal.hpp"

#include <algorithm>
#include <numbers>
#include <optional>
#include <utility>

#include "pilotwalk/samplers/diagnostics/order.hpp"
#include "pilotwalk/tuner/fit/linear.hpp"

namespace pilotwalk {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

constexpr Index knots = 13;
/// Numbers of straight pieces to try for the gradient.
constexpr std::array<std::size_t, 4> piece_counts{2, 4, 8, 14};
/// Points in the outermost piece, and per piece on average, that pin its slope down.
constexpr std::size_t fewest_points = 5;
/// Integration steps per piece, and the fall in log density at which a tail is left off.
constexpr int substeps = 12;
constexpr double depth = 18;
constexpr int most_tail_steps = 400;
/// A spline must remove this share of the divergence, or it may be fitting noise.
constexpr double least_gain = 0.05;
/// A spline's own error between its knots is about this large.
constexpr double least_misfit = 0.002;

double normal_cdf(double w) { return std::erfc(-w / std::numbers::sqrt2) / 2; }

/// The axis v on which the gradient is piecewise linear: y itself, where a straight gradient means
/// a normal or exponential tail, or asinh(y), where it means a power law.
struct Axis {
  bool heavy = false;
  double centre = 0;
  double width = 1;

  double to_y(double v) const { return heavy ? centre + width * std::sinh(v) : v; }
  double stretch(double v) const { return heavy ? width * std::cosh(v) : 1; }
};

/// Some of a survey's rows, in rising order of v.
struct Data {
  Axis axis;
  ArrayXd v;
  ArrayXd gradient;
  ArrayXd weight;
};

struct Polyline {
  Vector nodes;
  Vector values;
};

/// Least squares for sorted data, with nodes at evenly spaced normal scores of their ranks.
Polyline regress(const Data& data, std::size_t pieces) {
  const Values v(data.v.data(), data.v.size());
  Polyline line{{v.front()}};
  const auto n = static_cast<double>(v.size());
  const double span = 2 * std::sqrt(2 * std::log(n / fewest_points));
  for (std::size_t k = 1, last = 0; k < pieces; ++k) {
    const double score = span * (static_cast<double>(k) / static_cast<double>(pieces) - 0.5);
    const auto rank = static_cast<std::size_t>(n * normal_cdf(score));
    if (rank < last + fewest_points || rank + fewest_points >= v.size()) continue;
    if (v[rank] <= line.nodes.back() || v[rank] >= v.back()) continue;
    line.nodes.push_back(v[last = rank]);
  }
  line.nodes.push_back(v.back());
  const std::size_t size = line.nodes.size();
  Vector diagonal(size);
  Vector beside(size);
  Vector& right = line.values = Vector(size);
  for (std::size_t k = 0, begin = 0; k + 1 < size; ++k) {
    const auto end =
        static_cast<std::size_t>(std::ranges::upper_bound(v, line.nodes[k + 1]) - v.begin());
    const auto own = [&](const ArrayXd& column) {
      return column.segment(static_cast<Index>(begin), static_cast<Index>(end - begin));
    };
    const auto t = (own(data.v) - line.nodes[k]) * (1 / (line.nodes[k + 1] - line.nodes[k]));
    const auto weight = own(data.weight);
    diagonal[k] += (weight * (1 - t).square()).sum();
    diagonal[k + 1] += (weight * t.square()).sum();
    beside[k] = (weight * t * (1 - t)).sum();
    right[k] += (weight * (1 - t) * own(data.gradient)).sum();
    right[k + 1] += (weight * t * own(data.gradient)).sum();
    begin = end;
  }
  for (std::size_t k = 1; k < size; ++k) {
    diagonal[k] -= square(beside[k - 1]) / diagonal[k - 1];
    right[k] -= beside[k - 1] / diagonal[k - 1] * right[k - 1];
  }
  for (std::size_t k = size; k-- > 0;) {
    right[k] = (right[k] - (k + 1 < size ? beside[k] * right[k + 1] : 0)) / diagonal[k];
  }
  return line;
}

struct Step {
  double v;
  double log_density;
};

/// Continues a density past its last step, where its gradient and the fall of that are given. It
/// always bends down a little, and peaks within one `range`, so a flat edge extends only so far.
void add_tail(std::vector<Step>& steps, double direction, double gradient, double curvature,
              double range) {
  gradient *= direction;
  curvature = std::max({curvature, 1 / square(range), gradient / range});
  const Step edge = steps.back();
  double top = std::ranges::max(steps, {}, &Step::log_density).log_density;
  double distance = 0;
  for (int k = 0; k < most_tail_steps && steps.back().log_density > top - depth; ++k) {
    const double falling = std::max(0.0, curvature * distance - gradient);
    distance += 0.3 / (std::sqrt(curvature) + falling / 2);
    steps.push_back({edge.v + direction * distance,
                     edge.log_density + distance * (gradient - curvature * distance / 2)});
    top = std::max(top, steps.back().log_density);
  }
}

std::vector<Step> integrate(const Polyline& line) {
  const auto& [nodes, values] = line;
  const auto curvature = [&](std::size_t k) {
    return (line.values[k] - line.values[k + 1]) / (line.nodes[k + 1] - line.nodes[k]);
  };
  std::vector<Step> steps{{nodes.front(), 0}};
  steps.reserve(most_tail_steps);
  for (std::size_t k = 0; k + 1 < nodes.size(); ++k) {
    const double start = steps.back().log_density;
    for (int part = 1; part <= substeps; ++part) {
      const double distance = (nodes[k + 1] - nodes[k]) * part / substeps;
      steps.push_back(
          {nodes[k] + distance, start + distance * (values[k] - curvature(k) * distance / 2)});
    }
  }
  const double range = nodes.back() - nodes.front();
  add_tail(steps, 1, values.back(), curvature(nodes.size() - 2), range);
  std::ranges::reverse(steps);
  add_tail(steps, -1, values.front(), curvature(0), range);
  std::ranges::reverse(steps);
  return steps;
}

/// Matches quantiles, with the density exponential between steps.
std::optional<Spline> to_spline(const std::vector<Step>& steps, const Axis& axis) {
  const double top = std::ranges::max(steps, {}, &Step::log_density).log_density;
  ArrayXd heights(steps.size());
  for (Index k = 0; const Step& step : steps) heights[k++] = step.log_density - top;
  heights = exp_of(std::move(heights));
  const auto density = [&](std::size_t k) { return heights[static_cast<Index>(k)]; };
  const auto rate = [&](std::size_t k) {
    return (steps[k + 1].log_density - steps[k].log_density) / (steps[k + 1].v - steps[k].v);
  };
  Vector masses{0};
  masses.reserve(steps.size());
  for (std::size_t k = 0; k + 1 < steps.size(); ++k) {
    const double flat = density(k) * (steps[k + 1].v - steps[k].v);
    const double rise = density(k + 1) - density(k);
    masses.push_back(masses.back() + (rise == 0 ? flat : rise / rate(k)));
  }
  if (!std::isnormal(masses.back())) return std::nullopt;
  static const ArrayXd w = ArrayXd::LinSpaced(knots, -Spline::reach, Spline::reach);
  static const ArrayXd below = w.unaryExpr(&normal_cdf);
  static const ArrayXd normal = (-w.square() / 2).exp() / std::sqrt(2 * std::numbers::pi);
  Vector values;
  Vector slopes;
  values.reserve(knots);
  slopes.reserve(knots);
  std::size_t k = 0;
  for (Index knot = 0; knot < knots; ++knot) {
    const double mass = masses.back() * below[knot];
    while (masses[k + 1] < mass) ++k;
    const double flat = (mass - masses[k]) / density(k);
    const double v = steps[k].v + (rate(k) == 0 ? flat : std::log1p(rate(k) * flat) / rate(k));

    const double y = axis.to_y(v);
    slopes.push_back(axis.stretch(v) * normal[knot] * masses.back() /
                     (density(k) * (1 + rate(k) * flat)));
    if (!std::isfinite(y) || !std::isnormal(slopes.back()) || slopes.back() < 0)
      return std::nullopt;
    if (knot > 0 && y <= values.back()) return std::nullopt;
    values.push_back(y);
  }
  return Spline(std::move(values), std::move(slopes));
}

Data data_of(const Survey& survey, const ArrayXd& y, const ArrayXd& slope, Index rows) {
  Order order;
  order.sort({y.data(), static_cast<std::size_t>(rows)});
  Data data{{}, view(order.sorted()), ArrayXd(rows), ArrayXd(rows)};
  for (Index rank = 0; rank < rows; ++rank) {
    const auto row = static_cast<Index>(order.source(rank));
    data.gradient[rank] = slope[row];
    data.weight[rank] = square(survey.roots[row]);
  }
  data.axis = {false, data.v[rows / 2], (data.v[3 * rows / 4] - data.v[rows / 4]) / 2};
  return data;
}

Data on_heavy_axis(Data data) {
  data.axis.heavy = true;
  const ArrayXd sinh = (data.v - data.axis.centre) * (1 / data.axis.width);
  const ArrayXd cosh = sqrt_of(1 + sinh.square());
  data.v = sinh.sign() * log_of(sinh.abs() + cosh);
  data.gradient = data.gradient * data.axis.width * cosh + sinh / cosh;
  return data;
}

std::optional<Spline> spline_of(const Data& data, std::size_t pieces) {
  if (!(data.axis.width > 0) || std::cmp_less(data.v.size(), pieces * fewest_points) ||
      !std::isfinite(data.v[data.v.size() - 1] - data.v[0])) {
    return std::nullopt;
  }
  return to_spline(integrate(regress(data, pieces)), data.axis);
}

}  // namespace

Marginal choose_marginal(const Survey& survey, const ArrayXd& y, const ArrayXd& slope) {
  ArrayXd residual = survey.roots * (y + slope);
  Marginal best{.held_out = survey.held_out(residual)};
  if (best.held_out < std::max(survey.negligible, least_misfit) || !residual.allFinite())
    return best;
  const auto judge = [&](const Spline& spline) {
    for (Index row = survey.training; row < y.size(); ++row) residual[row] = spline.inverse(y[row]);
    for (Index row = survey.training; row < y.size(); ++row) {
      const double w = residual[row];
      const Spline::Value value = spline(w);
      residual[row] = survey.roots[row] * (w + slope[row] * value.slope + value.bend);
    }
    return survey.held_out(residual);
  };
  Data data = data_of(survey, y, slope, survey.training);
  for (const bool heavy : {false, true}) {
    if (heavy) data = on_heavy_axis(std::move(data));
    for (const std::size_t pieces : piece_counts) {
      const double bar = (1 - least_gain) * best.held_out - survey.negligible / 2;
      const std::optional<Spline> spline = bar > 0 ? spline_of(data, pieces) : std::nullopt;
      const double loss = spline ? judge(*spline) : infinity;
      if (loss < bar) best = {pieces, heavy, loss};
    }
  }
  return best;
}

Spline fit_marginal(const Survey& survey, const ArrayXd& y, const ArrayXd& slope,
                    const Marginal& form) {
  if (form.pieces == 0 || !(y + slope).allFinite()) return {};
  for (const Index rows : {survey.rows(), survey.training}) {
    const Data data = data_of(survey, y, slope, rows);
    if (auto spline = spline_of(form.heavy ? on_heavy_axis(data) : data, form.pieces))
      return *spline;
  }
  return {};
}

}  // namespace pilotwalk
