#include "pilotwalk/tuner/search/profile.hpp"

#include <numbers>

#include "pilotwalk/tuner/fit/linear.hpp"
#include "pilotwalk/tuner/search/curvature.hpp"

namespace pilotwalk {
namespace {

constexpr std::size_t most_tiles = 80;
/// Steps, in deviations of the coordinate.
constexpr double longest_step = 0.5;
constexpr double shortest_step = 0.004;
/// A straight step may fall this far below what the slope promises.
constexpr double stray = 4;
/// The ridge is followed until its mass has fallen by this much, as a log.
constexpr double depth = 8;
constexpr int most_corrections = 6;
constexpr int most_trials = 6;
/// A tile's deviation along the ridge, in steps.
constexpr double overlap = 0.5;
constexpr double degrees = 6;
constexpr double least_share = 1e-5;

class Tiler {
 public:
  Tiler(const Terrain& terrain, Point from, const Shape& spread, const Trail& trail)
      : terrain_(terrain),
        trail_(trail),
        unit_(spread.deviations()[trail.coordinate]),
        here_(std::move(from)),
        ground_{spread},
        across_(spread.dimension()) {}

  std::vector<Tile> run() {
    std::vector<Tile> tiles;
    double floor = trail_.floor;
    for (double step = longest_step * unit_; tiles.size() < most_tiles && settle(); step *= 2) {
      const auto others = static_cast<double>(across_.size() - 1);
      const double log_marginal = here_.log_density + ground_.frame.log_determinant() -
                                  std::log(view(across_).norm()) +
                                  others / 2 * std::log(2 * std::numbers::pi);
      if (!(log_marginal + std::log(unit_) > floor)) break;
      floor = std::max(floor, log_marginal + std::log(unit_) - depth);
      step = std::min(step, longest_step * unit_);
      Point next = ahead(step);
      tiles.push_back({shortened(overlap * step), log_marginal + std::log(step)});
      if (!next.possible()) break;
      here_ = std::move(next);
    }
    return tiles;
  }

 private:
  /// Newton's steps in the other coordinates. False if they find no top.
  bool settle() {
    for (int i = 0; i < most_corrections; ++i) {
      ground_ = measure_curvature(terrain_, here_, ground_.frame, Shape::Form::dense);
      Vector axis(across_.size());
      axis[trail_.coordinate] = 1;
      ground_.frame.pull(axis, across_);
      const Vector direction =
          to_vector(view(ground_.slope) -
                    dot(ground_.slope, across_) / dot(across_, across_) * view(across_));
      if (dot(direction, direction) < 1) return true;
      if (!rise(direction)) return dot(direction, direction) < 2 * stray;
    }
    return false;
  }

  bool rise(const Vector& direction) {
    for (int trial = 0; trial < most_trials; ++trial) {
      Point point = moved(std::pow(0.4, trial), direction);
      if (!(point.log_density > here_.log_density)) continue;
      here_ = std::move(point);
      return true;
    }
    return false;
  }

  Point moved(double length, const Vector& direction) const {
    Vector x(direction.size());
    ground_.frame.move(here_.x, length, direction, x);
    return terrain_.at(std::move(x));
  }

  /// A step along the tangent, halved until it stays near the ridge.
  Point ahead(double& step) const {
    for (;; step /= 2) {
      const double length = trail_.side * step / dot(across_, across_);
      Point point = moved(length, across_);
      const double promised = std::min(0.0, length * dot(ground_.slope, across_));
      if (point.log_density > here_.log_density + promised - stray || step < shortest_step * unit_)
        return point;
    }
  }

  /// The frame, with that deviation in the coordinate.
  Shape shortened(double deviation) const {
    const double length = view(across_).norm();
    const Eigen::VectorXd axis = view(across_) / length;
    const Eigen::MatrixXd factor = factor_of(ground_.frame);
    return from_factor(here_.x,
                       factor + (deviation / length - 1) * factor * axis * axis.transpose())
        .value_or(ground_.frame);
  }

  const Terrain& terrain_;
  const Trail& trail_;
  double unit_;
  Point here_;
  Curvature ground_;
  Vector across_;  ///< The coordinate's gradient in the frame, which is also the ridge's tangent.
};

}  // namespace

std::vector<Tile> tile_ridge(const Terrain& terrain, Point from, const Shape& spread,
                             const Trail& trail) {
  return Tiler(terrain, std::move(from), spread, trail).run();
}

Mixture mixture_of(const std::vector<Tile>& tiles) {
  std::vector<Component> components;
  Vector weights;
  for (const Tile& tile : tiles) {
    components.emplace_back(tile.shape, degrees + static_cast<double>(tile.shape.dimension()));
    weights.push_back(tile.log_mass);
  }
  to_shares(weights);
  for (double& weight : weights) weight += least_share;
  return {std::move(components), std::move(weights)};
}

}  // namespace pilotwalk
