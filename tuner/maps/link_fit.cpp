#include "pilotwalk/tuner/maps/link_fit.hpp"

#include <algorithm>

#include <utility>

#include "pilotwalk/tuner/fit/linear.hpp"
#include "pilotwalk/tuner/maps/link_forms.hpp"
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
/// Nor is a form that does within this factor as well on new points.
constexpr double unshaken = 1.25;
/// A pinned scale has two numbers that are not free. It is let off this many more at a power of 1,
/// since it is right in a neck that no point has seen.
constexpr double pinned_credit = 4;
constexpr Index most_terms = 48;
constexpr Index points_per_term = 6;
constexpr Index new_scale_parents = 3;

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
    const auto open = [&] { return best.held_out() > survey_.negligible; };
    bool split = false;
    for (int round = 0; round < most_rounds && open() && !parents_.all.empty(); ++round) {
      const double before = best.held_out();
      // Each change of form is judged with the mean that suits it, and against the mean alone.
      const Residual scaled = with_scale_parents(best);
      if (round == 0) offer(best, with_mean(best, false));
      if (round > 0 || scaled.link().scale_parents != best.link().scale_parents) {
        offer(best, with_mean(scaled, round > 0));
      }
      if (round == 0) try_pins(best);
      const Link& link = best.link();
      if (open() && !split && link.second.empty() && !link.scale_parents.empty()) {
        split = round > 0;
        offer(best, with_mean(with_mean({survey_, with_second_term(link)}, false), false));
      }
      if (round > 0 && best.link().pinned_power > 0) try_freeing(best);
      if (round > 0 && best.held_out() > progress * before) break;
    }
    return best;
  }

  /// A prior's parameter is its deviation, or else its variance or precision.
  void try_pins(Residual& best) const {
    const Link before = best.link();
    for (const double power : {1.0, 0.5}) {
      std::optional<Link> link = pinned(before, power, survey_.units);
      if (link) offer(best, with_mean({survey_, std::move(*link)}, false));
    }
  }

 private:
  /// The points seldom show what a pin is worth, so only a clear gain undoes it.
  void try_freeing(Residual& best) const {
    Link link = best.link();
    link.pinned_power = 0;
    Residual trial = with_mean({survey_, std::move(link)}, true);
    if (trial.held_out() < progress * best.held_out()) offer(best, std::move(trial));
  }

  void offer(Residual& best, Residual trial) const {
    if (charged(trial) < charged(best)) best = std::move(trial);
  }

  /// The held-out divergence, with a charge for each number so that the simpler of equals wins.
  double charged(const Residual& residual) const {
    const double power = residual.link().pinned_power;
    const double credit = power > 0 ? 2 + pinned_credit * power : 0;
    const double numbers = static_cast<double>(residual.numbers()) - credit;
    return residual.held_out() * (1 + least_gain * numbers) + numbers * survey_.negligible / 8;
  }

  /// Chooses the mean's terms afresh, with the scale free to follow to first order.
  Residual with_mean(const Residual& from, bool products) const {
    Link link = from.link();
    std::vector<Term> terms{Term()};
    // In a neck the mean goes to the prior's, which takes a second constant.
    if (link.pinned_power > 0) terms.push_back({Link::share});
    const Index known = from.scale_numbers();
    const Index forced = std::ssize(terms);
    for (const Term& term : candidate_terms(link, parents_, products)) {
      if (term != terms[forced - 1]) terms.push_back(term);
    }
    Eigen::MatrixXd columns = from.jacobian(known, std::ssize(terms));
    for (Index k = known; const Term& term : terms) from.by_term(term, columns.col(k++));
    const Eigen::VectorXd now = combine(
        from.jacobian(from.numbers()).rightCols(std::ssize(link.terms)), view(link.coefficients));
    const Selection chosen = select(survey_, columns, now.array() - from.values(), known + forced,
                                    std::min(most_terms, survey_.training / points_per_term));
    link.terms.clear();
    link.coefficients.clear();
    const auto keep = [&](Index k) {
      link.terms.push_back(terms[k - known]);
      link.coefficients.push_back(chosen.coefficients[k]);
    };
    for (Index k = known; k < known + forced; ++k) keep(k);
    std::ranges::for_each(chosen.columns, keep);
    return fitted(std::move(link));
  }

  Residual with_scale_parents(const Residual& from) const {
    const Index known = from.numbers();
    Eigen::MatrixXd columns = from.jacobian(known, std::ssize(parents_.all));
    for (Index k = known; const std::size_t parent : parents_.all) {
      from.by_scale_parent(parent, columns.col(k));
      if (std::ranges::count(from.link().scale_parents, parent) > 0) columns.col(k).setZero();
      ++k;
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

  const Survey& survey_;
  const Parents& parents_;
};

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
    if (size > survey.negligible / 4 ||
        (k == 1 && (link.scale_parents.size() == 1 || link.pinned_power > 0)))
      continue;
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

/// Grows from a start, and keeps the result if it beats the coordinate alone with a spline.
FittedLink grown_from(const Survey& survey, const Growth& growth, const Residual& alone,
                      Residual start) {
  const Residual grown = growth.grow(std::move(start));
  const Marginal linked = marginal_of(survey, grown);
  if (linked.held_out >= survey.negligible && grown.held_out() != alone.held_out()) {
    // Heavy tails of its own can pass for a dependence on parents.
    const Marginal apart = marginal_of(survey, alone);
    if (!growth.better(linked.held_out, apart.held_out)) return finished(survey, alone, apart);
  }
  return finished(survey, grown, linked);
}

/// A form that is taken as it is, and so goes on being measured against the same standard.
FittedLink adopted(const Survey& survey, const Residual& form, double standard) {
  FittedLink result = finished(survey, form, marginal_of(survey, form));
  result.standard = standard;
  return result;
}

}  // namespace

FittedLink fit_link(const Survey& survey, std::size_t coordinate, const Parents& parents,
                    const FittedLink* sibling) {
  const Growth growth(survey, parents);
  const Residual alone = growth.fitted({coordinate, {Term()}, {0}});
  if (sibling == nullptr || alone.held_out() <= survey.negligible) {
    return grown_from(survey, growth, alone, alone);
  }
  const Residual trial = growth.fitted(borrowed(sibling->link, coordinate, parents));
  if (!(trial.held_out() < progress * alone.held_out()))
    return grown_from(survey, growth, alone, alone);
  if (survey.dimension() > searchable_dimension && trial.held_out() < as_good * sibling->standard) {
    return adopted(survey, trial, sibling->standard);
  }
  return grown_from(survey, growth, alone, trial);
}

FittedLink refit_link(const Survey& survey, const FittedLink& earlier, const Parents& parents,
                      const FittedLink* sibling) {
  const Growth growth(survey, parents);
  Link link = earlier.link;
  link.spline = {};
  Residual kept = growth.fitted(std::move(link));
  growth.try_pins(kept);
  if (kept.held_out() < unshaken * earlier.standard + survey.negligible) {
    return adopted(survey, kept, earlier.standard);
  }
  const std::size_t coordinate = earlier.link.coordinate;
  const Residual alone = growth.fitted({coordinate, {Term()}, {0}});
  const Residual trial =
      sibling == nullptr ? alone : growth.fitted(borrowed(sibling->link, coordinate, parents));
  return grown_from(survey, growth, alone, trial.held_out() < kept.held_out() ? trial : kept);
}

}  // namespace pilotwalk
