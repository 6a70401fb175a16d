#pragma once

#include "pilotwalk/samplers/diagnostics/statistics.hpp"

namespace pilotwalk {

/// What a quantity's tails mean for its standard deviation, whose relative error is
/// sqrt((kurtosis - 1) / (4 ESS)).
struct Heaviness {
  Heaviness() = default;
  Heaviness(const Chains& chains, const Statistics& statistics);

  /// How many times the usual ESS it wants. 0 for a light tail, or where no run would be enough.
  double ess_multiple = 0;
  /// A few far draws still decide it.
  bool unsettled = false;
};

}  // namespace pilotwalk
