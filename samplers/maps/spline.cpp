#include "pilotwalk/samplers/maps/spline.hpp"

#include <algorithm>

namespace pilotwalk {

Spline::Spline(Vector values, Vector slopes)
    : values_(std::move(values)),
      slopes_(std::move(slopes)),
      density_(static_cast<double>(values_.size() - 1) / (2 * reach)) {}

Spline Spline::load(const Node& description) {
  const std::size_t size = std::max<std::size_t>(2, description["values"].numbers().size());
  const Vector& values = description["values"].numbers(size);
  const Vector& slopes = description["slopes"].numbers(size);
  if (std::ranges::adjacent_find(values, std::greater_equal()) != values.end()) {
    description["values"].refuse("expected increasing numbers");
  }
  if (std::ranges::min(slopes) <= 0) description["slopes"].refuse("expected positive slopes");
  return {values, slopes};
}

Node Spline::describe() const { return Node::Fields{{"values", values_}, {"slopes", slopes_}}; }

Spline::Value Spline::curved(double w) const {
  if (!(w > -reach)) return {values_.front() + slopes_.front() * (w + reach), slopes_.front()};
  if (w >= reach) return {values_.back() + slopes_.back() * (w - reach), slopes_.back()};
  const double position = (w + reach) * density_;
  const std::size_t k = std::min(static_cast<std::size_t>(position), values_.size() - 2);
  const double t = position - static_cast<double>(k);
  const double rise = values_[k + 1] - values_[k];
  const double chord = rise * density_;
  const double excess = slopes_[k] + slopes_[k + 1] - 2 * chord;
  const double per_below = 1 / (chord + excess * t * (1 - t));
  const double above = slopes_[k] + t * (2 * (chord - slopes_[k]) + excess * t);
  return {values_[k] + rise * t * (chord * t + slopes_[k] * (1 - t)) * per_below,
          above * square(chord * per_below),
          2 * density_ *
              ((chord - slopes_[k] + excess * t) / above - excess * (1 - 2 * t) * per_below)};
}

double Spline::inverse(double y) const {
  if (identity()) return y;
  if (!(y > values_.front())) return (y - values_.front()) / slopes_.front() - reach;
  if (y >= values_.back()) return (y - values_.back()) / slopes_.back() + reach;
  // Counting has no branch to mispredict, and there are few knots.
  const auto passed = std::ranges::count_if(values_, [y](double knot) { return knot <= y; });
  const auto k = static_cast<std::size_t>(passed) - 1;
  const double rise = values_[k + 1] - values_[k];
  const double chord = rise * density_;
  const double share = (y - values_[k]) / rise;
  // The root in [0, 1] of (chord - b) t^2 + b t - chord share.
  const double b = slopes_[k] - share * (slopes_[k] + slopes_[k + 1] - 2 * chord);
  const double root = std::sqrt(std::max(0.0, square(b) + 4 * (chord - b) * chord * share));
  const double t = b > 0 ? 2 * chord * share / (b + root) : (root - b) / (2 * (chord - b));
  return (static_cast<double>(k) + t) / density_ - reach;
}

}  // namespace pilotwalk
