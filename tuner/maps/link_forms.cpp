#include "pilotwalk/tuner/maps/link_forms.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace pilotwalk {
namespace {

using Term = Link::Term;

/// Products grow from this many of a link's strongest terms.
constexpr std::size_t most_stems = 8;
/// A share nearer 0 or 1 than this says little of how the scale bends.
constexpr double least_share = 0.05;

template <class T>
bool has(const std::vector<T>& list, const T& item) {
  return std::ranges::find(list, item) != list.end();
}

/// With one term in the precision, and the same scale and slopes at the centre.
Link flattened(Link link) {
  if (link.second.empty()) return link;
  link.first[0] -= log_add(0, link.second[0]) / 2;
  for (std::size_t k = 1; k < link.first.size(); ++k) {
    link.first[k] -= inv_logit(link.second[0]) * link.second[k] / 2;
  }
  link.second.clear();
  return link;
}

}  // namespace

std::vector<Term> candidate_terms(const Link& link, const Parents& parents, bool products) {
  std::vector<Link::Gain> gains;
  if (!link.second.empty()) gains = {Link::share, Link::cross};
  if (!link.scale_parents.empty()) gains.push_back(Link::scale);
  Indices near = parents.hubs;
  const auto stems = std::span(link.terms).first(std::min(link.terms.size(), most_stems));
  for (const Term& term : stems) {
    for (const std::size_t parent : term.parents()) {
      if (!has(near, parent)) near.push_back(parent);
    }
  }
  std::vector<Term> terms;
  const auto add = [&](const Term& term) {
    if (term != Term() && !has(terms, term)) terms.push_back(term);
  };
  for (const std::size_t parent : parents.all) terms.push_back(Term().times(parent));
  for (const Link::Gain gain : gains) {
    terms.push_back({gain});
    for (const std::size_t parent : near) terms.push_back(Term{gain}.times(parent));
  }
  std::ranges::for_each(link.terms, add);
  if (products) {
    for (const std::size_t parent : near) {
      for (const std::size_t hub : near) add(Term().times(parent).times(hub));
    }
    for (const std::size_t parent : parents.all) add(Term().times(parent).times(parent));
    for (const Term& term : stems) {
      if (term.degree == term.factors.size()) continue;
      for (const std::size_t parent : parents.hubs) add(term.times(parent));
      for (const std::size_t parent : term.parents()) add(term.times(parent));
    }
  }
  if (link.pinned_power == 0) return terms;
  // A term that grew along a neck would lead out of it. And s is so nearly a sum of the other gains
  // that huge coefficients would cancel where the points are, and nowhere else.
  std::erase_if(terms, [&](const Term& term) {
    return term == Term{Link::scale} ||
           std::ranges::count(term.parents(), link.scale_parents.front()) > 0;
  });
  return terms;
}

Link with_second_term(Link link) {
  link.second = {0};
  link.first.front() += std::numbers::ln2 / 2;
  for (std::size_t k = 1; k < link.first.size(); ++k) {
    link.second.push_back(-4 * std::exchange(link.first[k], 0));
  }
  return link;
}

std::optional<Link> pinned(Link link, double power, Values units) {
  if (link.scale_parents.empty() || link.pinned_power == power) return std::nullopt;
  link = flattened(std::move(link));
  const auto slopes = std::span(link.first).subspan(1);
  const auto strongest = std::ranges::max_element(slopes, {}, [](double x) { return std::abs(x); });
  std::swap(link.scale_parents.front(), link.scale_parents[strongest - slopes.begin()]);
  std::swap(slopes.front(), *strongest);
  const double full = std::copysign(power * units[link.scale_parents.front()], slopes.front());
  const double share = std::exchange(slopes.front(), 0) / full;
  if (!(share > least_share && share < 1 - least_share)) return std::nullopt;
  link.first[0] -= std::log1p(-share) / 2;
  link.second.resize(link.first.size());
  link.second[0] = std::log(share / (1 - share));
  link.second[1] = -2 * full;
  link.pinned_power = power;
  return link;
}

Link borrowed(const Link& sibling, std::size_t coordinate, const Parents& parents) {
  const auto allowed = [&](std::size_t parent) { return has(parents.all, parent); };
  Link link{.coordinate = coordinate};
  if (std::ranges::all_of(sibling.scale_parents, allowed)) {
    link.scale_parents = sibling.scale_parents;
    link.first = sibling.first;
    link.second = sibling.second;
    link.pinned_power = sibling.pinned_power;
  }
  for (const Term& term : sibling.terms) {
    const bool has_gain = term.gain == Link::plain || !link.scale_parents.empty();
    if (has_gain && std::ranges::all_of(term.parents(), allowed)) link.terms.push_back(term);
  }
  link.coefficients.resize(link.terms.size());
  return link;
}

}  // namespace pilotwalk
