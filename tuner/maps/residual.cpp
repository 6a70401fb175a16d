#include "pilotwalk/tuner/maps/residual.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "pilotwalk/samplers/maps/gains.hpp"
#include "pilotwalk/targets/simd/products.hpp"
#include "pilotwalk/tuner/fit/linear.hpp"

namespace pilotwalk {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

constexpr int most_iterations = 25;
/// An iteration that removes less than this share of the divergence is the last.
constexpr double slow = 0.02;
/// Damping, relative to the diagonal: it starts small enough to resolve nearly collinear terms.
constexpr double least_damping = 1e-9;
constexpr double most_damping = 10;
constexpr double damping_ratio = 30;

/// No scale changes by more than about e^10 per deviation of a parent: that would be a cliff.
constexpr double steepest = 20;

bool too_steep(const Link& link) {
  const auto steep = [](const Vector& slopes) {
    return !slopes.empty() && std::any_of(slopes.begin() + 1, slopes.end(),
                                          [](double slope) { return std::abs(slope) > steepest; });
  };
  return steep(link.first) || steep(link.second);
}

Link moved(Link link, const Eigen::VectorXd& change) {
  Index k = 0;
  for (Vector* numbers : {&link.first, &link.second, &link.coefficients}) {
    for (double& number : *numbers) number += change[k++];
  }
  return link;
}

/// A factor of a term, levelled off if it has company.
auto factor(const Survey& survey, const Link::Term& term, std::size_t k) {
  return (term.degree == 1 ? survey.z : survey.levelled).col(term.factors[k]);
}

auto scale_parent(const Survey& survey, std::size_t parent) {
  return survey.position(parent).max(-Link::scale_reach).min(Link::scale_reach);
}

}  // namespace

Residual::Residual(const Survey& survey, Link link) : survey_(&survey), link_(std::move(link)) {
  Features features{Eigen::MatrixXd::Ones(survey.rows(), std::ssize(link_.first)),
                    Eigen::MatrixXd::Ones(survey.rows(), std::ssize(link_.terms))};
  for (Index k = 1; const std::size_t parent : link_.scale_parents) {
    features.scales.col(k++) = scale_parent(survey, parent);
  }
  for (Index k = 0; const Link::Term& term : link_.terms) {
    auto column = features.terms.col(k++).array();
    for (std::size_t f = 0; f < term.degree; ++f) column *= factor(survey, term, f);
  }
  features_ = std::make_shared<const Features>(std::move(features));
  evaluate();
}

Residual::Residual(const Survey& survey, Link link, std::shared_ptr<const Features> features)
    : survey_(&survey), link_(std::move(link)), features_(std::move(features)) {
  evaluate();
}

void Residual::evaluate() {
  const Index n = survey_->rows();
  Eigen::ArrayXXd sums = Eigen::ArrayXXd::Zero(n, Link::gain_count);
  for (Index k = 0; const Link::Term& term : link_.terms) {
    products::add(link_.coefficients[k], &features_->terms(0, k), &sums(0, term.gain), n);
    ++k;
  }
  const Eigen::MatrixXd l = combine(features_->scales, view(link_.first));
  const Eigen::MatrixXd t = link_.second.empty() ? Eigen::MatrixXd::Constant(n, 1, -infinity)
                                                 : combine(features_->scales, view(link_.second));
  gains_.resize(n, Link::gain_count);
  gains_.col(Link::plain) = 1;
  auto share = gains_.col(Link::share);
  auto cross = gains_.col(Link::cross);
  auto scale = gains_.col(Link::scale);
  const bool constant = link_.scale_parents.empty();
  find_gains(l.data(), t.data(), constant ? 1 : n, {share.data(), cross.data(), scale.data()});
  for (Index gain = Link::share; constant && gain < Link::gain_count; ++gain) {
    gains_.col(gain) = gains_(0, gain);
  }

  const ArrayXd inverse = scale.inverse();
  const auto& roots = survey_->roots;
  y_ = survey_->position(link_.coordinate) - sums.col(Link::plain);
  if (!link_.second.empty()) y_ -= share * sums.col(Link::share) + cross * sums.col(Link::cross);
  scale_sum_ = sums.col(Link::scale);
  y_ = y_ * inverse - scale_sum_;
  slope_ = survey_->slope(link_.coordinate) * scale;
  values_ = roots * (y_ + slope_);
  held_out_ = survey_->held_out(values_);
  by_mean_ = -roots * inverse;
  by_l_ = roots * (slope_ - y_ - scale_sum_);
  if (link_.second.empty()) return;
  mean_by_t_ = Link::mean_by_t(share, cross, sums.col(Link::share), sums.col(Link::cross));
  by_t_ = mean_by_t_ * by_mean_ - 0.5 * share * by_l_;
}

void Residual::by_term(const Link::Term& term, Column out) const {
  const auto pull = by_mean_ * gains_.col(term.gain);
  if (term.degree == 0) {
    out = pull;
    return;
  }
  out = pull * factor(*survey_, term, 0);
  for (std::size_t f = 1; f < term.degree; ++f) out.array() *= factor(*survey_, term, f);
}

void Residual::by_scale_parent(std::size_t parent, Column out) const {
  out = by_l_ * scale_parent(*survey_, parent);
}

Eigen::MatrixXd Residual::jacobian(Index count, Index more) const {
  Eigen::MatrixXd columns(survey_->rows(), count + more);
  const Index scales = features_->scales.cols();
  for (Index k = 0; k < scale_numbers(); ++k) {
    columns.col(k) = (k < scales ? by_l_ : by_t_) * features_->scales.col(k % scales).array();
  }
  if (link_.pinned_power > 0) {
    for (const Index k : {Index{1}, scales + 1}) columns.col(k).setZero();
  }
  for (Index k = 0; k < count - scale_numbers(); ++k) {
    columns.col(scale_numbers() + k) =
        by_mean_ * gains_.col(link_.terms[k].gain) * features_->terms.col(k).array();
  }
  return columns;
}

void Residual::pull_back(Eigen::ArrayXXd& gradients) const {
  const auto pass = [&](std::size_t parent, double reach, const ArrayXd& amount) {
    gradients.col(static_cast<Index>(parent)) +=
        (survey_->position(parent).abs() > reach).select(0, amount);
  };
  const ArrayXd g = survey_->slope(link_.coordinate);
  for (Index k = 0; const Link::Term& term : link_.terms) {
    const double coefficient = link_.coefficients[k++];
    for (std::size_t f = 0; f < term.degree; ++f) {
      ArrayXd amount = coefficient * g * gains_.col(term.gain);
      for (std::size_t other = 0; other < term.degree; ++other) {
        if (other != f) amount *= factor(*survey_, term, other);
      }
      pass(term.factors[f], term.degree == 1 ? infinity : Link::product_reach, amount);
    }
  }
  const ArrayXd by_l = 1 + slope_ * (y_ + scale_sum_);
  for (std::size_t k = 1; k < link_.first.size(); ++k) {
    ArrayXd amount = link_.first[k] * by_l;
    if (!link_.second.empty()) {
      amount += link_.second[k] * (g * mean_by_t_ - 0.5 * by_l * gains_.col(Link::share));
    }
    pass(link_.scale_parents[k - 1], Link::scale_reach, amount);
  }
}

// The best constant factor on s has a closed form, which Gauss-Newton would only creep toward.
void Residual::rescale(Index rows) {
  const auto size = [&](const ArrayXd& v) {
    return (survey_->roots * v).head(rows).square().sum();
  };
  const double factor = std::pow(size(y_) / size(slope_), 0.25);
  if (!std::isnormal(factor) || std::max(factor, 1 / factor) < 2) return;
  Link link = link_;
  link.first.front() += std::log(factor);
  for (std::size_t k = 0; k < link.terms.size(); ++k) {
    if (link.terms[k].gain == Link::scale) link.coefficients[k] /= factor;
  }
  *this = Residual(*survey_, std::move(link), features_);
}

void Residual::refine(Index rows) {
  const auto loss = [&](const Residual& r) { return r.values_.head(rows).square().sum(); };
  double damping = least_damping;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    rescale(rows);
    const double before = loss(*this);
    const Eigen::MatrixXd columns = jacobian(numbers());
    Eigen::MatrixXd normal = gram(columns.topRows(rows));
    const Eigen::VectorXd downhill = -inner(columns.topRows(rows), values_.head(rows).matrix());
    const Eigen::VectorXd diagonal = normal.diagonal();
    for (;; damping *= damping_ratio) {
      if (damping > most_damping) return;
      normal.diagonal() = (1 + damping) * diagonal;
      const Eigen::VectorXd change = normal.ldlt().solve(downhill);
      if (!(change.dot(downhill) > survey_->negligible * slow)) return;
      Residual trial(*survey_, moved(link_, change), features_);
      if (!(loss(trial) < before) || too_steep(trial.link())) continue;
      *this = std::move(trial);
      // A poor step that promised much is followed by a more damped one, and is not the last.
      const double promised = change.dot(downhill);
      if (promised < slow * before) return;
      const bool kept = before - loss(*this) > promised / 4;
      damping = kept ? std::max(least_damping, damping / damping_ratio) : damping * damping_ratio;
      break;
    }
  }
}

}  // namespace pilotwalk
