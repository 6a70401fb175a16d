#pragma once

#include <array>

#include "pilotwalk/targets/formula/graph/op.hpp"
#include "pilotwalk/targets/simd/lanes.hpp"

namespace pilotwalk::formula {

/// Rows of a long vector that go through a whole loop at once, so that they stay in the first
/// cache.
inline constexpr std::size_t tile_rows = 512;

/// Where row i of column 0 lies in a matrix, which is kept as panels of `most_lanes` rows.
constexpr std::size_t panel_offset(std::size_t i, std::size_t columns) {
  return i / most_lanes * most_lanes * columns + i % most_lanes;
}

struct Step;
/// Works on `count` rows from `row`. A sum over rows restarts at row 0.
using Kernel = void (*)(const Step& step, std::size_t row, std::size_t count);

/// One operation, bound to its memory.
struct Step {
  Kernel kernel = nullptr;
  double* out = nullptr;
  std::array<const double*, 3> in{};
  std::size_t rows = 1;
  std::size_t width = 0;  ///< A matrix's columns, or the length of the vector that is indexed.
  const std::uint32_t* positions = nullptr;  ///< A constant index, counting from 0.
  std::array<bool, 3> scalar{};
  /// Whether each operand, and then the result, is a whole vector and not just the current tile.
  std::array<bool, 4> moves{};

  const double* operand(std::size_t k, std::size_t row) const {
    return in[k] + (moves[k] ? row : 0);
  }
  double* result(std::size_t row) const { return out + (moves[3] ? row : 0); }
};

/// For the best instruction set that this processor has. Null if the operation has none.
Kernel simd_kernel(Op op);
/// For any operation that has no SIMD kernel.
Kernel plain_kernel(Op op, bool constant_index);
/// For an element-by-element operation on scalars.
Kernel scalar_kernel(Op op);
/// Copies or adds exactly its rows, where other kernels may write past them.
Kernel placing_kernel(bool adds, bool scalar);

}  // namespace pilotwalk::formula
