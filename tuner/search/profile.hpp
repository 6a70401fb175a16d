#pragma once

#include "pilotwalk/samplers/shapes/mixture.hpp"
#include "pilotwalk/tuner/search/terrain.hpp"

namespace pilotwalk {

/// Laplace's approximation to a short stretch of a ridge.
struct Tile {
  Shape shape;
  double log_mass;
};

struct Trail {
  std::size_t coordinate;
  double side;  ///< 1 or -1.
  /// It ends where a deviation's length of ridge holds less log mass than this.
  double floor = -infinity;
};

/// Moves one coordinate on from a point, with the others kept at their best, and tiles the way.
/// Steps shorten where the ridge bends. `spread` gives the units.
std::vector<Tile> tile_ridge(const Terrain& terrain, Point from, const Shape& spread,
                             const Trail& trail);

/// The tiles as a proposal, weighted by mass. There must be at least one.
Mixture mixture_of(const std::vector<Tile>& tiles);

}  // namespace pilotwalk
