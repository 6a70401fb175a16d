#pragma once

#include <optional>

#include "pilotwalk/tuner/search/climb.hpp"

/// What a summit's Laplace approximation says of the points around it.
namespace pilotwalk {

double squared_distance(const Summit& summit, const Point& point);

/// Whether a point is as near a mode as its typical draws are, and as high as it should be there.
bool inside(const Summit& summit, const Point& point);

/// Whether the approximation gives the density here all but exactly. Then no other mode has a say
/// at this point, and a climb could only lead back.
bool foreseen(const Summit& summit, const Point& point);

/// Draws a start in toward a summit until it is neither impossible nor up an exponential wall,
/// where a climb would be long and an ODE solver slow.
std::optional<Point> usable(const Terrain& terrain, const Summit& summit, Point start);

/// Whether draws from the approximation are about as dense as it says.
bool faithful(const Terrain& terrain, const Summit& summit);

}  // namespace pilotwalk
