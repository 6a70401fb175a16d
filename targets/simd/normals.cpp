#include "pilotwalk/targets/simd/normals.hpp"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pilotwalk/targets/simd/normals.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pilotwalk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void box_muller(double* values, std::size_t blocks) {
  constexpr std::size_t half = normals_per_block / 2;
  const hn::CappedTag<double, half> d;
  for (double* block = values; block < values + blocks * normals_per_block;
       block += normals_per_block) {
    for (double* at = block; at < block + half; at += hn::Lanes(d)) {
      const auto radius = hn::Sqrt(hn::Mul(hn::Set(d, -2), hn::Log(d, hn::LoadU(d, at))));
      const auto angle = hn::Mul(hn::Set(d, 2 * std::numbers::pi), hn::LoadU(d, at + half));
      hn::StoreU(hn::Mul(radius, hn::Cos(d, angle)), d, at);
      hn::StoreU(hn::Mul(radius, hn::Sin(d, angle)), d, at + half);
    }
  }
}

}  // namespace pilotwalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pilotwalk {

HWY_EXPORT(box_muller);

void box_muller(double* values, std::size_t blocks) {
  HWY_DYNAMIC_DISPATCH(box_muller)(values, blocks);
}

}  // namespace pilotwalk
#endif
