#pragma once

#include <cstddef>

namespace pilotwalk {

/// The most doubles in a SIMD register.
inline constexpr std::size_t most_lanes = 8;

/// A size rounded up, so that whole registers cover it.
constexpr std::size_t padded(std::size_t size) {
  return (size + most_lanes - 1) / most_lanes * most_lanes;
}

}  // namespace pilotwalk
