#pragma once

#include "pilotwalk/tuner/search/climb.hpp"

namespace pilotwalk {

/// Far out, large terms that cancel can round a whole likelihood away, and leave a false peak. Its
/// value hangs on the last digits, or contradicts an automatic gradient, which still feels the lost
/// terms.
bool is_mirage(const Terrain& terrain, const Summit& summit);

}  // namespace pilotwalk
