#include "pilotwalk/tuner/maps/fit_map.hpp"

#include <algorithm>

#include "pilotwalk/samplers/maps/triangular.hpp"
#include "pilotwalk/targets/error.hpp"
#include "pilotwalk/tuner/maps/ancestry.hpp"
#include "pilotwalk/tuner/maps/residual.hpp"

namespace pilotwalk {
namespace {

/// Up to this dimension, a map that leaves this much misfit is tried in other orders.
constexpr std::size_t reorderable = 12;
constexpr double poor_misfit = 0.05;
/// A factor in a product sways a map about as much as a scale parent with a slope of 0.2 does.
constexpr double product_sway = 0.04;
/// Where a spline's slope is compared with that in its middle, in deviations.
constexpr double tail = 3;

bool is_linear(const Link& link) {
  return link.scale_parents.empty() && link.spline.identity() &&
         std::ranges::all_of(link.terms, [](const Link::Term& term) { return term.degree < 2; });
}

Vector sway_of(const std::vector<Link>& links, const Survey& survey) {
  Vector sway(links.size());
  for (const Link& link : links) {
    for (std::size_t k = 0; k < link.scale_parents.size(); ++k) {
      const double bend = link.second.empty() ? 0 : link.second[k + 1] / 4;
      sway[link.scale_parents[k]] += square(link.first[k + 1]) + square(bend);
    }
    for (const Link::Term& term : link.terms) {
      if (term.degree < 2) continue;
      for (const std::size_t parent : term.parents()) sway[parent] += product_sway;
    }
    if (link.spline.identity() ||
        (links.size() > searchable_dimension && !link.scale_parents.empty()))
      continue;
    const double middle = link.spline(0).slope;
    sway[link.coordinate] +=
        square(std::log(std::max(link.spline(-tail).slope, link.spline(tail).slope) / middle));
  }
  for (double& value : sway) value = value > survey.negligible ? std::min(value, 1.0) : 0;
  return sway;
}

FittedMap fit_in_order(Survey survey, const Ancestry& order, const std::stop_token& stop) {
  const std::size_t d = survey.dimension();
  std::vector<Link> links(d);
  FittedMap result{.misfit = 0};
  FittedLink fitted;

  for (std::size_t place = d; place-- > 0;) {
    if (stop.stop_requested()) throw Interrupted();
    const Parents parents = order.parents(place);
    fitted =
        fit_link(survey, order.coordinates()[place], parents, place + 1 < d ? &fitted : nullptr);
    if (!(fitted.held_out < infinity)) return {};
    result.misfit += fitted.held_out / static_cast<double>(d);
    result.linear = result.linear && is_linear(fitted.link);
    links[place] = fitted.link;
    Residual(survey, fitted.link).pull_back(survey.g);
  }
  result.sway = sway_of(links, survey);
  result.map = make_triangular(survey.centres, survey.units, std::move(links));
  return result;
}

}  // namespace

FittedMap fit_map(const Target& target, const Sample& sample, const std::stop_token& stop) {
  if (sample.points.size() < fewest_map_points) return {};
  const Survey survey(sample);
  if (!survey.z.allFinite() || !survey.g.allFinite()) return {};
  const Ancestry order(target, survey);
  FittedMap best = fit_in_order(survey, order, stop);
  const std::size_t d = survey.dimension();
  if (d == 1 || d > reorderable) return best;
  for (const Ancestry& other : order.alternatives()) {
    if (best.misfit < poor_misfit) break;
    FittedMap trial = fit_in_order(survey, other, stop);
    if (trial.misfit < best.misfit) best = std::move(trial);
  }
  return best;
}

}  // namespace pilotwalk
