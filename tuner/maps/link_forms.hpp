#pragma once

#include <optional>

#include "pilotwalk/tuner/maps/link_fit.hpp"

/// Changes to the form of a link. Their numbers are only a start for a fit.
namespace pilotwalk {

/// The terms that a link's mean could have, simplest first. Products grow out of those that it has.
std::vector<Link::Term> candidate_terms(const Link& link, const Parents& parents, bool products);

/// Splits the precision into equal halves at the centre, one constant and one twice as steep.
Link with_second_term(Link link);

/// The form of a normal hierarchy whose prior deviation is exp(power u), where u is the strongest
/// scale parent on the unconstrained scale. It has the same scale and slopes at the centre, but
/// follows a neck further in than any point has been. Nothing if that parent is too weak or strong.
std::optional<Link> pinned(Link link, double power, Values units);

/// A sibling's form, less what this coordinate may not depend on.
Link borrowed(const Link& sibling, std::size_t coordinate, const Parents& parents);

}  // namespace pilotwalk
