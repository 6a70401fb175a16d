#pragma once

#include "pilotwalk/samplers/maps/spline.hpp"
#include "pilotwalk/tuner/maps/survey.hpp"

namespace pilotwalk {

/// The form of a spline that takes a normal to the distribution of y.
struct Marginal {
  std::size_t pieces = 0;      ///< Straight pieces of the gradient, or 0 for the identity.
  bool heavy = false;          ///< Whether its tails follow a power law.
  double held_out = infinity;  ///< The Fisher divergence that it leaves.
};

/// The identity, unless another form does clearly better on the held-out rows. `slope` is the
/// gradient in y at each of the survey's points.
Marginal choose_marginal(const Survey& survey, const Eigen::ArrayXd& y,
                         const Eigen::ArrayXd& slope);

/// Regresses the gradient on y, integrates that to a density, and matches quantiles, so it reaches
/// into tails that the points only point toward.
Spline fit_marginal(const Survey& survey, const Eigen::ArrayXd& y, const Eigen::ArrayXd& slope,
                    const Marginal& form);

}  // namespace pilotwalk
