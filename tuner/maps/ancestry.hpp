#pragma once

#include "pilotwalk/targets/target.hpp"
#include "pilotwalk/tuner/maps/link_fit.hpp"

namespace pilotwalk {

/// The order of a triangular map's links, and what each may depend on.
class Ancestry {
 public:
  /// Coordinates on which many others' spread or location depends go first. The gradients show
  /// them. Short parameters go before long ones, and a formula's parents before their children.
  Ancestry(const Target& target, const Survey& survey);
  /// Others to try, in two dimensions or more: the first two exchanged, the whole turned end for
  /// end, and the order of declaration.
  std::vector<Ancestry> alternatives() const;
  /// With the coordinate at a later place moved up to second.
  Ancestry with_second(std::size_t from) const;

  const Indices& coordinates() const { return coordinates_; }
  /// For the coordinate at a place in the order. In many dimensions they are few.
  Parents parents(std::size_t place) const;

 private:
  void place(Indices coordinates);

  Indices coordinates_;
  Indices places_;
  std::size_t leaders_ = 0;         ///< How many of the first belong to short parameters.
  std::vector<Indices> relatives_;  ///< Per coordinate: likely parents among the rest.
};

}  // namespace pilotwalk
