#pragma once

#include <cstddef>

namespace pilotwalk {

/// What multiplies a link's terms, for many links or many points.
struct Gains {
  double* share;
  double* cross;
  double* scale;
};

/// From `count` pairs of l and t. Where a link has no second term, t is -infinity.
void find_gains(const double* l, const double* t, std::size_t count, const Gains& gains);

}  // namespace pilotwalk
