#pragma once

#include <cstddef>

namespace pilotwalk {

/// Values per call of box_muller come in multiples of this.
inline constexpr std::size_t normals_per_block = 16;

/// Turns uniforms on (0, 1) into as many standard normals, in place and on SIMD lanes
/// (Box and Muller 1958).
void box_muller(double* values, std::size_t blocks);

}  // namespace pilotwalk
