#pragma once

#include "pilotwalk/samplers/node.hpp"

namespace pilotwalk {

/// An increasing function of one variable, which gives a normal its skew and tails: a rational-
/// quadratic spline (Durkan et al. 2019) through evenly spaced knots, and a line beyond them.
class Spline {
 public:
  /// Knots run from -reach to reach, past which a normal has 7 millionths of its mass.
  static constexpr double reach = 4.5;

  /// The identity.
  Spline() = default;
  /// At least two knots, with increasing values and positive slopes.
  Spline(Vector values, Vector slopes);
  static Spline load(const Node& description);
  Node describe() const;

  struct Value {
    double y;
    double slope = 1;
    double bend = 0;  ///< The derivative of log(slope).
  };

  bool identity() const { return values_.empty(); }
  Value operator()(double w) const { return identity() ? Value{w} : curved(w); }
  double inverse(double y) const;

 private:
  Value curved(double w) const;

  Vector values_;
  Vector slopes_;
  double density_ = 0;  ///< Knots per unit of w.
};

}  // namespace pilotwalk
