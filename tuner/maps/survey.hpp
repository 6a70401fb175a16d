#pragma once

#include <Eigen/Core>

#include "pilotwalk/tuner/fit/sample.hpp"

namespace pilotwalk {

/// Points and gradients as a map is fitted to them: standardised, one row per point, and with the
/// last rows held out to decide which terms are kept.
struct Survey {
  /// All the sample's points have finite gradients. Neighbours in it are held out together.
  /// With no centres and units given, they are the sample's means and deviations.
  explicit Survey(const Sample& sample, Vector given_centres = {}, Vector given_units = {});

  Eigen::Index rows() const { return z.rows(); }
  std::size_t dimension() const { return centres.size(); }
  auto position(std::size_t i) const { return z.col(static_cast<Eigen::Index>(i)); }
  auto slope(std::size_t i) const { return g.col(static_cast<Eigen::Index>(i)); }
  /// The weighted mean square, on the held-out rows, of a residual that carries `roots`.
  double held_out(const Eigen::ArrayXd& residual) const;

  Vector centres;
  Vector units;
  Eigen::ArrayXXd z;
  Eigen::ArrayXXd levelled;  ///< z as it enters a product.
  Eigen::ArrayXXd g;
  Eigen::ArrayXd roots;  ///< Of weights that sum to 1.
  Eigen::Index training = 0;
  /// A fall in one coordinate's Fisher divergence that is too small to be worth a term.
  double negligible = 0;
};

/// At most about `most` distinct points of a sample, in order, with their weights evened out.
Sample thinned(const Sample& sample, std::size_t most);

}  // namespace pilotwalk
