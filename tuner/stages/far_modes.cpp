#include "pilotwalk/tuner/stages/far_modes.hpp"

#include <numeric>

#include "pilotwalk/tuner/search/basin.hpp"

namespace pilotwalk {
namespace {

constexpr std::size_t most_parents = 6;
/// Looks begin this many deviations out, and each is further by the ratio.
constexpr double nearest = 3;
constexpr double ratio = 1.3;
constexpr std::size_t looks = 16;
/// As logs: a rise that is worth a climb, and the mass by which a mode may fall short of the first.
constexpr double least_rise = 2;
constexpr double negligible = 7;
constexpr double degrees = 8;

/// The highest point beyond a valley, along one coordinate with the others following.
std::optional<Point> rise_along(const Terrain& terrain, const Shape& shape, std::size_t coordinate,
                                double side) {
  Vector unit(shape.dimension());
  Vector axis(unit.size());
  unit[coordinate] = side / shape.deviations()[coordinate];
  shape.pull(unit, axis);
  std::vector<Point> line(looks, Point(unit.size()));
  for (double distance = nearest; Point & point : line) {
    shape.move(shape.centre(), distance, axis, point.x);
    distance *= ratio;
  }
  terrain.evaluate(line);
  std::optional<Point> best;
  for (double lowest = infinity; Point & point : line) {
    if (!point.possible()) break;
    lowest = std::min(lowest, point.log_density);
    if (point.log_density > lowest + least_rise && (!best || point.log_density > best->log_density))
      best = std::move(point);
  }
  return best;
}

}  // namespace

bool add_far_modes(Workbench& bench, Understanding& understanding) {
  Knowledge& knowledge = understanding.knowledge;
  const Shape shape = knowledge.shape();
  const Terrain terrain(bench, knowledge.warp);
  bench.begin("search");
  std::vector<Summit> summits{{Summit::Kind::mode, terrain.at(shape.centre()), shape}};
  const auto is_known = [&](const Point& point) {
    return std::ranges::any_of(summits, [&](const Summit& known) { return inside(known, point); });
  };
  Indices parents(bench.dimension());
  std::iota(parents.begin(), parents.end(), 0);
  std::ranges::stable_sort(parents, {},
                           [&](std::size_t i) { return bench.space().parameter_of(i).elements(); });
  parents.resize(std::min(parents.size(), most_parents));
  for (const std::size_t parent : parents) {
    for (const double side : {1.0, -1.0}) {
      std::optional<Point> start = rise_along(terrain, shape, parent, side);
      if (!start) continue;
      Summit summit = climb(terrain, std::move(*start), shape, {is_known});
      if (summit.kind == Summit::Kind::mode && !is_known(summit.point) &&
          summit.log_mass() > summits.front().log_mass() - negligible &&
          terrain.valley(summits.front().point, summit.point) > least_rise) {
        summits.push_back(std::move(summit));
      }
    }
  }
  if (summits.size() == 1) return false;

  std::vector<Component> components;
  Vector weights;
  for (std::size_t k = 0; const Summit& summit : summits) {
    components.emplace_back(summit.frame, degrees + static_cast<double>(bench.dimension()));
    weights.push_back(summit.log_mass());
    if (k > 0 && k < understanding.states.size()) understanding.states[k] = summit.point;
    ++k;
  }
  to_shares(weights);
  knowledge.modes = Mixture(std::move(components), std::move(weights));
  understanding.core = {*knowledge.modes, 0.2};
  knowledge.fit = with_heavy_tails(*understanding.core, knowledge.modes);
  return true;
}

}  // namespace pilotwalk
