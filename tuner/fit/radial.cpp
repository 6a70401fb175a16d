#include "pilotwalk/tuner/fit/radial.hpp"

#include "pilotwalk/tuner/fit/linear.hpp"

namespace pilotwalk {
namespace {

/// Two numbers need no more points than this.
constexpr std::size_t most_points = 200;
/// The share of the squared residuals that may be left for the result to be believed.
constexpr double clearly_better = 0.25;

}  // namespace

// A t has log density c - (n + d) / 2 log(1 + r^2 / b), with b = n size^2. Given b, that is a line.
Component fit_radially(const Sample& sample, const Component& start) {
  const std::size_t count = std::min(sample.points.size(), most_points);
  Vector y(start.shape().dimension());
  const auto d = static_cast<double>(y.size());
  Eigen::ArrayXd lengths(count);
  Eigen::ArrayXd heights(count);
  Eigen::ArrayXd residuals(count);
  for (long i = 0; i < lengths.size(); ++i) {
    const Point& point = sample.points[i * sample.points.size() / count];
    heights[i] = point.log_density + start.standardise(point.x, y);
    lengths[i] = dot(y, y);
    residuals[i] = heights[i] - start.log_standard(lengths[i]);
  }
  heights -= heights.mean();
  double least = clearly_better * (residuals - residuals.mean()).square().sum();
  double best_width = 0;
  double best_degrees = 0;
  const auto consider = [&](double width) {
    Eigen::ArrayXd falls = log_of(1 + lengths * (1 / width));
    falls -= falls.mean();
    const double slope = (falls * heights).sum() / falls.square().sum();
    const double left = (heights - slope * falls).square().sum();
    const double degrees = -2 * slope - d;
    if (left < least && degrees > 0.5)
      std::tie(least, best_width, best_degrees) = std::tuple{left, width, degrees};
  };
  for (int power = -2; power <= 16; ++power) consider(std::pow(1.5, power));
  for (int halving = 1; halving <= 6 && best_width > 0; ++halving) {
    const double centre = best_width;
    for (const double side : {-1.0, 1.0})
      consider(centre * std::pow(1.5, std::ldexp(side, -halving)));
  }
  if (best_width == 0) return start;
  return Component(start.shape().scaled(std::sqrt(best_width / best_degrees)), best_degrees,
                   start.skew());
}

}  // namespace pilotwalk
