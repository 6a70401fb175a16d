#include "pilotwalk/samplers/maps/gains.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pilotwalk/samplers/maps/gains.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "pilotwalk/targets/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pilotwalk::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

void find_gains(const double* l, const double* t, std::size_t count, const Gains& gains) {
  for (std::size_t i = 0; i < count; i += lanes) {
    const std::size_t left = count - i;
    const V half = load(t + i, left) * splat(0.5);
    const auto second_leads = half > splat(0);
    // The lesser term of the precision over the greater, which cannot overflow.
    const V root = exp_of_negative(hn::Neg(hn::Abs(half)));
    const V greater = splat(1) / hn::MulAdd(root, root, splat(1));
    store(hn::IfThenElse(second_leads, greater, root * root * greater), gains.share + i, left);
    store(root * greater, gains.cross + i, left);
    const V log_scale = load(l + i, left) - hn::IfThenElseZero(second_leads, half);
    store(exp_lanes(log_scale) * hn::Sqrt(greater), gains.scale + i, left);
  }
}

}  // namespace pilotwalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pilotwalk {

HWY_EXPORT(find_gains);

void find_gains(const double* l, const double* t, std::size_t count, const Gains& gains) {
  HWY_DYNAMIC_DISPATCH(find_gains)(l, t, count, gains);
}

}  // namespace pilotwalk
#endif
