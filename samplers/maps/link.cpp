#include "pilotwalk/samplers/maps/link.hpp"

#include <algorithm>

namespace pilotwalk {
namespace {

constexpr std::array<std::string_view, Link::gain_count> gain_names{"plain", "share", "cross",
                                                                    "scale"};

Indices load_parents(const Node& node, const std::vector<bool>& placed) {
  Indices parents = node.indices(placed.size());
  if (!std::ranges::all_of(parents, [&](std::size_t j) { return placed[j]; })) {
    node.refuse("expected parents whose own links come earlier");
  }
  return parents;
}

/// Terms of one gain and degree are stored together, with their factors end to end.
void load_terms(const Node& group, const std::vector<bool>& placed, Link& link) {
  const auto* name = std::ranges::find(gain_names, group["gain"].text());
  if (name == gain_names.end()) group["gain"].refuse("expected plain, share, cross or scale");
  const std::size_t degree = group["degree"].count();
  if (degree > Link::Term().factors.size()) group["degree"].refuse("expected at most 3");
  const Vector& coefficients = group["times"].numbers(group["times"].numbers().size());
  const Indices factors = load_parents(group["factors"], placed);
  if (factors.size() != degree * coefficients.size()) {
    group["factors"].refuse("expected as many factors as the degree, for each term");
  }
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    Link::Term term{static_cast<Link::Gain>(name - gain_names.begin())};
    for (std::size_t f = 0; f < degree; ++f) term = term.times(factors[k * degree + f]);
    link.terms.push_back(term);
    link.coefficients.push_back(coefficients[k]);
  }
}

}  // namespace

Link::Term Link::Term::times(std::size_t parent) const {
  Term longer = *this;
  std::size_t k = longer.degree++;
  for (; k > 0 && factors[k - 1] > parent; --k) longer.factors[k] = factors[k - 1];
  longer.factors[k] = static_cast<std::uint32_t>(parent);
  return longer;
}

Link Link::load(const Node& description, const std::vector<bool>& placed) {
  Link link{.coordinate = description["coordinate"].count()};
  if (link.coordinate >= placed.size() || placed[link.coordinate]) {
    description["coordinate"].refuse("expected each coordinate once");
  }
  for (const Node& group : description["mean"].list()) load_terms(group, placed, link);
  link.scale_parents = load_parents(description["scale_parents"], placed);
  const std::size_t size = link.scale_parents.size() + 1;
  link.first = description["first"].numbers(size);
  if (const Node* second = description.find("second")) link.second = second->numbers(size);
  if (const Node* spline = description.find("spline")) link.spline = Spline::load(*spline);
  return link;
}

Node Link::describe() const {
  Node::List groups;
  for (std::size_t k = 0; k < terms.size();) {
    const Term& kind = terms[k];
    Indices factors;
    Vector times;
    for (; k < terms.size() && terms[k].gain == kind.gain && terms[k].degree == kind.degree; ++k) {
      factors.insert(factors.end(), terms[k].parents().begin(), terms[k].parents().end());
      times.push_back(coefficients[k]);
    }
    groups.emplace_back(Node::Fields{{"gain", gain_names.at(kind.gain)},
                                     {"degree", std::size_t{kind.degree}},
                                     {"factors", factors},
                                     {"times", std::move(times)}});
  }
  Node description = Node::Fields{{"coordinate", coordinate},
                                  {"mean", std::move(groups)},
                                  {"scale_parents", scale_parents},
                                  {"first", first}};
  if (!second.empty()) description.set("second", second);
  if (!spline.identity()) description.set("spline", spline.describe());
  return description;
}

double Link::operations() const {
  constexpr double per_term = 6;
  constexpr double per_link = 50;  // And as much again for a spline.
  return per_term * static_cast<double>(terms.size() + first.size() + second.size()) +
         per_link * (spline.identity() ? 1 : 2);
}

}  // namespace pilotwalk
