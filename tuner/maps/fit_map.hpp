#pragma once

#include "pilotwalk/samplers/maps/map.hpp"
#include "pilotwalk/targets/target.hpp"
#include "pilotwalk/tuner/maps/ancestry.hpp"

namespace pilotwalk {

/// With fewer, the held-out points can decide nothing.
inline constexpr std::size_t fewest_map_points = 32;

struct FittedMap {
  MapPtr map;  ///< Null if the points do not suffice.
  /// The Fisher divergence from N(0, I) behind it, per coordinate, on held-out points.
  double misfit = infinity;
  bool linear = true;  ///< A dense shape could do the same.
  Vector sway;         ///< Per coordinate, how much the map bends around it. 0 for most.
  /// The same, for the necks that pinned links follow. Negative where a neck lies on the low side.
  Vector necks;

  /// What refit_map starts from.
  struct Form {
    Vector centres;
    Vector units;
    Ancestry ancestry;
    std::vector<FittedLink> links;
  };
  std::shared_ptr<const Form> form;
};

/// Fits a triangular map to distinct points with finite gradients. It works from the last link to
/// the first, and pulls the gradients back through each, so that those left to a parent are the
/// gradients of its marginal density. Throws Interrupted after a stop.
FittedMap fit_map(const Target& target, const Sample& sample, const std::stop_token& stop = {});

/// The same for points of which some are new. It keeps the order, and each link that still fits.
FittedMap refit_map(const FittedMap& earlier, const Sample& sample,
                    const std::stop_token& stop = {});

}  // namespace pilotwalk
