#pragma once

#include <array>
#include <cstdint>

#include "pilotwalk/samplers/maps/spline.hpp"

namespace pilotwalk {

/// How one standardised coordinate follows from its parents, which come earlier:
///
///   z = mean(parents) + s(parents) spline(w),   1 / s^2 = exp(-2 l) (1 + exp(t))
///
/// l and t are linear in the parents, so the precision is a sum of two log-linear terms, like a
/// prior's and a likelihood's, and share = inv_logit(t) is the second one's part. The mean is a sum
/// of terms, each a product of parents and a gain. That holds the exact conditional of a normal
/// hierarchy, centred, non-centred or anywhere between (Papaspiliopoulos et al. 2007).
struct Link {
  /// What multiplies a term: 1, share, sqrt(share (1 - share)), or s.
  enum Gain : std::uint8_t { plain, share, cross, scale, gain_count };

  /// A parent enters a product, or l and t, levelled off at this many deviations. So no mean grows
  /// faster than its parents, and a parent's far tail cannot overflow a scale.
  static constexpr double product_reach = 10;
  static constexpr double scale_reach = 40;

  struct Term {
    Gain gain = plain;
    std::uint8_t degree = 0;
    std::array<std::uint32_t, 3> factors{};  ///< The first `degree` count, in increasing order.

    /// With one more factor. The degree must be under 3.
    Term times(std::size_t parent) const;
    std::span<const std::uint32_t> parents() const { return {factors.data(), degree}; }
    bool operator==(const Term&) const = default;
  };

  /// The derivative of the mean in t with s held fixed, from two gains and the sums of the terms
  /// that they multiply. For numbers or arrays.
  template <class T>
  static auto mean_by_t(const T& share, const T& cross, const T& share_sum, const T& cross_sum) {
    return cross * (cross * share_sum + (0.5 - share) * cross_sum);
  }

  /// Throws InputError unless it is whole and all its parents have been `placed`.
  static Link load(const Node& description, const std::vector<bool>& placed);
  Node describe() const;
  double operations() const;

  std::size_t coordinate = 0;
  std::vector<Term> terms;
  Vector coefficients;
  Indices scale_parents;
  Vector first{0};  ///< l: a constant, then a slope for each scale parent.
  Vector second;    ///< t likewise, or empty.
  Spline spline;
  /// For fitting, and not stored. Above 0, the first scale parent's slopes are not to be changed.
  double pinned_power = 0;
};

}  // namespace pilotwalk
