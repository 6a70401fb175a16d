#include "pilotwalk/tuner/maps/select.hpp"

#include "pilotwalk/targets/simd/products.hpp"
#include "pilotwalk/tuner/fit/linear.hpp"

namespace pilotwalk {
namespace {

using Eigen::Index;

/// A column is spanned by those chosen when this share of its square is left.
constexpr double spanned = 1e-9;
/// Of two near equals, the earlier column wins. Callers list the simplest first.
constexpr double seniority = 1.02;
/// Additions in a row that may fail on the held-out rows before the search ends.
constexpr Index patience = 2;

}  // namespace

Selection select(const Survey& survey, const Eigen::MatrixXd& columns, Eigen::ArrayXd target,
                 Index forced, Index most) {
  const Index n = survey.training;
  const auto seen = columns.topRows(n);
  Eigen::ArrayXd whole(columns.cols());
  for (Index j = 0; j < whole.size(); ++j)
    whole[j] = products::dot(&columns(0, j), &columns(0, j), n);
  Eigen::ArrayXd left = whole;
  Eigen::ArrayXd overlap = inner(seen, target.head(n).matrix());
  Eigen::MatrixXd basis(columns.rows(), forced + most);
  Eigen::MatrixXd recipes = Eigen::MatrixXd::Zero(columns.cols(), forced + most);
  Index size = 0;
  Selection trial{{}, Eigen::VectorXd::Zero(columns.cols())};

  const auto usable = [&](Index j) { return left[j] > spanned * whole[j]; };
  const auto add = [&](Index j) {
    const Eigen::VectorXd along = inner(basis.topLeftCorner(n, size), seen.col(j));
    basis.col(size) = columns.col(j) - combine(basis.leftCols(size), along);
    recipes.col(size) = -recipes.leftCols(size) * along;
    recipes(j, size) += 1;
    const double length = basis.col(size).head(n).norm();
    basis.col(size) *= 1 / length;
    recipes.col(size) /= length;
    const double amount = basis.col(size).head(n).dot(target.head(n).matrix());
    const Eigen::ArrayXd shared = inner(seen, basis.col(size).head(n));
    left -= shared.square();
    left[j] = 0;
    overlap -= amount * shared;
    target -= amount * basis.col(size).array();
    trial.coefficients += amount * recipes.col(size++);
  };

  for (Index j = 0; j < forced; ++j) {
    if (usable(j)) add(j);
  }
  Selection best = trial;
  double best_loss = survey.held_out(target);
  // Among this many columns, the best of pure noise explains about this share of the residual.
  const double chance =
      2 * std::log(static_cast<double>(columns.cols()) + 2) / static_cast<double>(n);
  while (std::ssize(trial.columns) < std::min(most, std::ssize(best.columns) + patience)) {
    double gain = std::max(survey.negligible / 4, chance * target.head(n).square().sum());
    Index next = -1;
    for (Index j = forced; j < columns.cols(); ++j) {
      if (!usable(j) || !(square(overlap[j]) > seniority * gain * left[j])) continue;
      gain = square(overlap[j]) / left[j];
      next = j;
    }
    if (next < 0) break;
    add(next);
    trial.columns.push_back(next);
    const double loss = survey.held_out(target);
    if (loss < best_loss - gain / 4) {
      best = trial;
      best_loss = loss;
    }
  }
  return best;
}

}  // namespace pilotwalk
