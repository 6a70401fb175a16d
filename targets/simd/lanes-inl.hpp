// The register type that all SIMD code shares. Included once per instruction set.
#if defined(PILOTWALK_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef PILOTWALK_SIMD_LANES
#undef PILOTWALK_SIMD_LANES
#else
#define PILOTWALK_SIMD_LANES
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "pilotwalk/targets/simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace pilotwalk::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, most_lanes>;
using Words = hn::RebindToUnsigned<Doubles>;
using V = hn::Vec<Doubles>;

constexpr Doubles d;
constexpr std::size_t lanes = hn::MaxLanes(d);

HWY_INLINE V splat(double value) { return hn::Set(d, value); }

/// A register from the `left` values that remain, with zeros past them.
HWY_INLINE V load(const double* from, std::size_t left) {
  if (HWY_LIKELY(left >= lanes)) return hn::LoadU(d, from);
  if (!HWY_MEM_OPS_MIGHT_FAULT) return hn::MaskedLoad(hn::FirstN(d, left), d, from);
  std::array<double, lanes> some{};
  std::copy_n(from, left, some.begin());
  return hn::LoadU(d, some.data());
}

HWY_INLINE void store(V value, double* to, std::size_t left) {
  if (HWY_LIKELY(left >= lanes)) {
    hn::StoreU(value, d, to);
  } else if (!HWY_MEM_OPS_MIGHT_FAULT) {
    hn::BlendedStore(value, hn::FirstN(d, left), d, to);
  } else {
    std::array<double, lanes> all{};
    hn::StoreU(value, d, all.data());
    std::copy_n(all.begin(), left, to);
  }
}

}  // namespace pilotwalk::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
