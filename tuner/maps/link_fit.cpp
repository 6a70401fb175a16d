#include "pilotwalk/tuner/maps/link_fit.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "pilotwalk/tuner/fit/linear.hpp"
#include "pilotwalk/tuner/maps/marginal.hpp"
#include "pilotwalk/tuner/maps/residual.hpp"
#include "pilotwalk/tuner/maps/select.hpp"

namespace pilotwalk {
namespace {

using Eigen::Index;
using Term = Link::Term;

constexpr int most_rounds = 5;
/// A round that leaves more than this share of the divergence is the last.
constexpr double progress = 0.8;
/// Each number in a link must remove this share of the held-out divergence.
constexpr double least_gain = 0.02;
/// Among many coordinates, a borrowed form that does within this factor as well is not grown.
constexpr double as_good = 2;
constexpr Index most_terms = 48;
constexpr Index points_per_term = 6;
constexpr Index new_scale_parents = 3;
/// Products grow from this many of a link's strongest terms.
constexpr std::size_t most_stems = 8;

template <class T>
bool has(const std::vector<T>& list, const T& item) {
  return std::ranges::find(list, item) != list.end();
}

class Growth {
 public:
  Growth(const Survey& survey, const Parents& parents) : survey_(survey), parents_(parents) {}

  Residual fitted(Link link) const {
    Residual residual(survey_, std::move(link));
    residual.refine(survey_.training);
    return residual;
  }

  bool better(double loss, double than) const {
    return loss < (1 - least_gain) * than - survey_.negligible / 4;
  }

  Residual grow(Residual best) const {
    const auto offer = [&](Residual trial) {
      if (charged(trial) < charged(best)) best = std::move(trial);
    };
    const auto open = [&] { return best.held_out() > survey_.negligible; };
    bool split = false;
    for (int round = 0; round < most_rounds && open(); ++round) {
      const double before = best.held_out();
      // Each change of form is judged with the mean that suits it, and against the mean alone.
      const Residual scaled = with_scale_parents(best);
      if (round == 0) offer(with_mean(best, false));
      if (round > 0 || scaled.link().scale_parents != best.link().scale_parents) {
        offer(with_mean(scaled, round > 0));
      }
      if (open() && !split && best.link().second.empty() && !best.link().scale_parents.empty()) {
        split = round > 0;
        offer(with_mean(with_mean(with_second_term(best), false), false));
      }
      if (round > 0 && best.held_out() > progress * before) break;
    }
    return best;
  }

 private:
  /// The held-out divergence, with a charge for each number so that the simpler of equals wins.
  double charged(const Residual& residual) const {
    const Link& link = residual.link();
    const auto numbers =
        static_cast<double>(link.terms.size() + link.first.size() + link.second.size());
    return residual.held_out() * (1 + least_gain * numbers) + numbers * survey_.negligible / 8;
  }

  /// The simplest first. Products grow out of the terms that the link has.
  std::vector<Term> candidates(const Link& link, bool products) const {
    std::vector<Link::Gain> gains;
    if (!link.second.empty()) gains = {Link::share, Link::cross};
    if (!link.scale_parents.empty()) gains.push_back(Link::scale);
    Indices near = parents_.hubs;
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
    for (const std::size_t parent : parents_.all) terms.push_back(Term().times(parent));
    for (const Link::Gain gain : gains) {
      terms.push_back({gain});
      for (const std::size_t parent : near) terms.push_back(Term{gain}.times(parent));
    }
    std::ranges::for_each(link.terms, add);
    if (!products) return terms;
    for (const std::size_t parent : near) {
      for (const std::size_t hub : near) add(Term().times(parent).times(hub));
    }
    for (const std::size_t parent : parents_.all) add(Term().times(parent).times(parent));
    for (const Term& term : stems) {
      if (term.degree == term.factors.size()) continue;
      for (const std::size_t parent : parents_.hubs) add(term.times(parent));
      for (const std::size_t parent : term.parents()) add(term.times(parent));
    }
    return terms;
  }

  /// Chooses the mean's terms afresh, with the scale free to follow to first order.
  Residual with_mean(const Residual& from, bool products) const {
    Link link = from.link();
    const std::vector<Term> terms = candidates(link, products);
    const Index constant = from.scale_numbers();
    Eigen::MatrixXd columns = from.jacobian(constant, 1 + std::ssize(terms));
    from.by_term({}, columns.col(constant));
    for (Index k = constant + 1; const Term& term : terms) from.by_term(term, columns.col(k++));
    const Eigen::VectorXd now = combine(
        from.jacobian(from.numbers()).rightCols(std::ssize(link.terms)), view(link.coefficients));
    const Selection chosen = select(survey_, columns, now.array() - from.values(), constant + 1,
                                    std::min(most_terms, survey_.training / points_per_term));
    link.terms = {Term()};
    link.coefficients = {chosen.coefficients[constant]};
    for (const Index k : chosen.columns) {
      link.terms.push_back(terms[static_cast<std::size_t>(k - constant - 1)]);
      link.coefficients.push_back(chosen.coefficients[k]);
    }
    return fitted(std::move(link));
  }

  Residual with_scale_parents(const Residual& from) const {
    const Index known = from.numbers();
    Eigen::MatrixXd columns = from.jacobian(known, std::ssize(parents_.all));
    for (Index k = known; const std::size_t parent : parents_.all) {
      from.by_scale_parent(parent, columns.col(k++));
    }
    const Selection chosen = select(survey_, columns, -from.values(), known, new_scale_parents);
    if (chosen.columns.empty()) return from;
    Link link = from.link();
    for (const Index k : chosen.columns) {
      link.scale_parents.push_back(parents_.all[static_cast<std::size_t>(k - known)]);
      link.first.push_back(0);
      if (!link.second.empty()) link.second.push_back(0);
    }
    return fitted(std::move(link));
  }

  /// Splits the precision into equal halves at the centre, one constant and one twice as steep.
  Residual with_second_term(const Residual& from) const {
    Link link = from.link();
    link.second = {0};
    link.first.front() += std::numbers::ln2 / 2;
    for (std::size_t k = 1; k < link.first.size(); ++k) {
      link.second.push_back(-4 * std::exchange(link.first[k], 0));
    }
    return {survey_, std::move(link)};
  }

  const Survey& survey_;
  const Parents& parents_;
};

/// A sibling's form, less what this coordinate may not depend on.
Link borrowed(const Link& sibling, std::size_t coordinate, const Parents& parents) {
  const auto allowed = [&](std::size_t parent) { return has(parents.all, parent); };
  Link link{.coordinate = coordinate};
  if (std::ranges::all_of(sibling.scale_parents, allowed)) {
    link.scale_parents = sibling.scale_parents;
    link.first = sibling.first;
    link.second = sibling.second;
  }
  for (const Term& term : sibling.terms) {
    const bool has_gain = term.gain == Link::plain || !link.scale_parents.empty();
    if (has_gain && std::ranges::all_of(term.parents(), allowed)) link.terms.push_back(term);
  }
  link.coefficients.resize(link.terms.size());
  return link;
}

/// Drops terms and scale parents that a later one made needless.
Link pruned(const Survey& survey, const Residual& residual) {
  Link link = residual.link();
  Eigen::VectorXd by_term(survey.rows());
  for (std::size_t k = link.terms.size(); k-- > 1;) {
    residual.by_term(link.terms[k], by_term);
    const double size = square(link.coefficients[k]) * by_term.squaredNorm();
    if (size > survey.negligible / most_terms) continue;
    link.terms.erase(link.terms.begin() + static_cast<Index>(k));
    link.coefficients.erase(link.coefficients.begin() + static_cast<Index>(k));
  }
  for (std::size_t k = link.scale_parents.size(); k > 0; --k) {
    const double size = square(link.first[k]) + (link.second.empty() ? 0 : square(link.second[k]));
    if (size > survey.negligible / 4 || (k == 1 && link.scale_parents.size() == 1)) continue;
    link.scale_parents.erase(link.scale_parents.begin() + static_cast<Index>(k - 1));
    link.first.erase(link.first.begin() + static_cast<Index>(k));
    if (!link.second.empty()) link.second.erase(link.second.begin() + static_cast<Index>(k));
  }
  return link;
}

/// With all the rows, the held-out ones too, and its spline.
FittedLink finished(const Survey& survey, const Residual& grown, const Marginal& marginal) {
  Residual residual(survey, pruned(survey, grown));
  residual.refine(survey.rows());
  FittedLink result{residual.link(), grown.held_out(), marginal.held_out};
  result.link.spline = fit_marginal(survey, residual.y(), residual.slope(), marginal);
  return result;
}

Marginal marginal_of(const Survey& survey, const Residual& residual) {
  return choose_marginal(survey, residual.y(), residual.slope());
}

}  // namespace

FittedLink fit_link(const Survey& survey, std::size_t coordinate, const Parents& parents,
                    const FittedLink* sibling) {
  const Growth growth(survey, parents);
  const Residual alone = growth.fitted({coordinate, {Term()}, {0}});
  Residual start = alone;
  if (sibling != nullptr && alone.held_out() > survey.negligible) {
    Residual trial = growth.fitted(borrowed(sibling->link, coordinate, parents));
    if (survey.dimension() > searchable_dimension &&
        trial.held_out() < progress * alone.held_out() &&
        trial.held_out() < as_good * sibling->standard) {
      FittedLink copy = finished(survey, trial, marginal_of(survey, trial));
      copy.standard = sibling->standard;
      return copy;
    }
    if (trial.held_out() < progress * start.held_out()) start = std::move(trial);
  }
  const Residual grown = parents.all.empty() ? alone : growth.grow(std::move(start));
  const Marginal linked = marginal_of(survey, grown);
  if (linked.held_out >= survey.negligible && grown.held_out() != alone.held_out()) {
    // Heavy tails of its own can pass for a dependence on parents.
    const Marginal apart = marginal_of(survey, alone);
    if (!growth.better(linked.held_out, apart.held_out)) return finished(survey, alone, apart);
  }
  return finished(survey, grown, linked);
}

}  // namespace pilotwalk
