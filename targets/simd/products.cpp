#include "pilotwalk/targets/simd/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pilotwalk/targets/simd/products.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "pilotwalk/targets/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pilotwalk::products::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// A block of a product keeps this many sums by this many, which fits sixteen registers.
constexpr std::size_t tall = 4;
constexpr std::size_t wide = 2;

HWY_INLINE double total(V value) { return hn::GetLane(hn::SumOfLanes(d, value)); }

double dot(const double* a, const double* b, std::size_t size) {
  V even = splat(0);
  V odd = splat(0);
  std::size_t i = 0;
  for (; i + 2 * lanes <= size; i += 2 * lanes) {
    even = hn::MulAdd(hn::LoadU(d, a + i), hn::LoadU(d, b + i), even);
    odd = hn::MulAdd(hn::LoadU(d, a + i + lanes), hn::LoadU(d, b + i + lanes), odd);
  }
  double sum = total(even + odd);
  for (; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

void add(double scale, const double* x, double* y, std::size_t size) {
  std::size_t i = 0;
  for (; i + lanes <= size; i += lanes) {
    hn::StoreU(hn::MulAdd(splat(scale), hn::LoadU(d, x + i), hn::LoadU(d, y + i)), d, y + i);
  }
  for (; i < size; ++i) y[i] += scale * x[i];
}

void triangular(Triangle part, const double* matrix, const double* x, double scale,
                const double* base, double* y, std::size_t size) {
  const std::size_t step = padded(size);
  for (std::size_t row = 0; row < size; row += lanes) {
    const std::size_t end = part == Triangle::lower ? std::min(row + lanes, size) : size;
    std::size_t column = part == Triangle::lower ? 0 : row;
    V even = splat(0);
    V odd = splat(0);
    const double* at = matrix + column * step + row;
    for (; column + 1 < end; column += 2, at += 2 * step) {
      even = hn::MulAdd(hn::LoadU(d, at), splat(x[column]), even);
      odd = hn::MulAdd(hn::LoadU(d, at + step), splat(x[column + 1]), odd);
    }
    if (column < end) even = hn::MulAdd(hn::LoadU(d, at), splat(x[column]), even);
    const V sum = splat(scale) * (even + odd);
    store(base == nullptr ? sum : sum + load(base + row, size - row), y + row, size - row);
  }
}

/// The entries of A'B from column i of A and column j of B. Those past A's edge are not kept.
template <std::size_t width>
void inner_block(const Columns& a, const Columns& b, std::size_t i, std::size_t j, double* out) {
  std::array<const double*, tall> from{};
  for (std::size_t p = 0; p < tall; ++p) from[p] = a[std::min(i + p, a.count - 1)];
  std::array<V, tall * width> sums;
  sums.fill(splat(0));
  const auto accumulate = [&](std::size_t row, std::size_t left) HWY_ATTR {
    for (std::size_t q = 0; q < width; ++q) {
      const V factor = load(b[j + q] + row, left);
      for (std::size_t p = 0; p < tall; ++p) {
        sums[q * tall + p] = hn::MulAdd(load(from[p] + row, left), factor, sums[q * tall + p]);
      }
    }
  };
  std::size_t row = 0;
  for (; row + lanes <= a.rows; row += lanes) accumulate(row, lanes);
  if (row < a.rows) accumulate(row, a.rows - row);
  for (std::size_t q = 0; q < width; ++q) {
    for (std::size_t p = 0; p < tall; ++p) {
      if (i + p < a.count) out[(j + q) * a.count + i + p] = total(sums[q * tall + p]);
    }
  }
}

HWY_FLATTEN void inner(const Columns& a, const Columns& b, double* out) {
  const bool symmetric = a.data == b.data && a.count == b.count && a.stride == b.stride;
  for (std::size_t j = 0; j < b.count; j += wide) {
    for (std::size_t i = symmetric ? j : 0; i < a.count; i += tall) {
      j + wide <= b.count ? inner_block<wide>(a, b, i, j, out) : inner_block<1>(a, b, i, j, out);
    }
  }
  for (std::size_t j = 0; symmetric && j < b.count; ++j) {
    for (std::size_t i = 0; i < j; ++i) out[j * a.count + i] = out[i * a.count + j];
  }
}

/// The entries of AB in `height` registers from a row, and `width` columns from j.
template <std::size_t height, std::size_t width>
void combine_block(const Columns& a, const Columns& b, std::size_t row, std::size_t j,
                   double* out) {
  const std::size_t left = height == 1 ? a.rows - row : lanes;
  std::array<V, height * width> sums;
  sums.fill(splat(0));
  for (std::size_t k = 0; k < a.count; ++k) {
    for (std::size_t p = 0; p < height; ++p) {
      const V part = load(a[k] + row + p * lanes, left);
      for (std::size_t q = 0; q < width; ++q) {
        sums[q * height + p] = hn::MulAdd(part, splat(b[j + q][k]), sums[q * height + p]);
      }
    }
  }
  for (std::size_t q = 0; q < width; ++q) {
    for (std::size_t p = 0; p < height; ++p) {
      store(sums[q * height + p], out + (j + q) * a.rows + row + p * lanes, left);
    }
  }
}

template <std::size_t height>
void combine_rows(const Columns& a, const Columns& b, std::size_t row, double* out) {
  std::size_t j = 0;
  for (; j + wide <= b.count; j += wide) combine_block<height, wide>(a, b, row, j, out);
  if (j < b.count) combine_block<height, 1>(a, b, row, j, out);
}

HWY_FLATTEN void combine(const Columns& a, const Columns& b, double* out) {
  std::size_t row = 0;
  for (; row + tall * lanes <= a.rows; row += tall * lanes) combine_rows<tall>(a, b, row, out);
  for (; row < a.rows; row += lanes) combine_rows<1>(a, b, row, out);
}

}  // namespace pilotwalk::products::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pilotwalk::products {

HWY_EXPORT(dot);
HWY_EXPORT(add);
HWY_EXPORT(triangular);
HWY_EXPORT(inner);
HWY_EXPORT(combine);

double dot(const double* a, const double* b, std::size_t size) {
  return HWY_DYNAMIC_DISPATCH(dot)(a, b, size);
}

void add(double scale, const double* x, double* y, std::size_t size) {
  HWY_DYNAMIC_DISPATCH(add)(scale, x, y, size);
}

void triangular(Triangle part, const double* matrix, const double* x, double scale,
                const double* base, double* y, std::size_t size) {
  HWY_DYNAMIC_DISPATCH(triangular)(part, matrix, x, scale, base, y, size);
}

void inner(const Columns& a, const Columns& b, double* out) {
  HWY_DYNAMIC_DISPATCH(inner)(a, b, out);
}

void combine(const Columns& a, const Columns& b, double* out) {
  HWY_DYNAMIC_DISPATCH(combine)(a, b, out);
}

}  // namespace pilotwalk::products
#endif
