#pragma once

#include "pilotwalk/targets/simd/lanes.hpp"

/// The products inside every step and every fit, on the widest SIMD lanes that the processor has.
/// Eigen's own are held to the instruction set of the build, which is the oldest.
namespace pilotwalk::products {

double dot(const double* a, const double* b, std::size_t size);

/// y += scale x.
void add(double scale, const double* x, double* y, std::size_t size);

enum class Triangle : unsigned char { lower, upper };

/// y = base + scale M x, for a triangular M whose columns are padded with zeros to whole registers.
/// `base` may be null or `y`.
void triangular(Triangle part, const double* matrix, const double* x, double scale,
                const double* base, double* y, std::size_t size);

/// A matrix stored by columns, `stride` apart.
struct Columns {
  const double* data;
  std::size_t rows;
  std::size_t count;
  std::size_t stride;

  const double* operator[](std::size_t j) const { return data + j * stride; }
};

/// A'B, by columns with no gaps. With A and B the same, it does half the work.
void inner(const Columns& a, const Columns& b, double* out);

/// AB, by columns with no gaps.
void combine(const Columns& a, const Columns& b, double* out);

}  // namespace pilotwalk::products
