#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "pilotwalk/targets/numbers.hpp"
#include "pilotwalk/targets/random.hpp"

namespace pilotwalk {

/// A running 64-bit hash that notices change and damage, though not malice. Files store it, so it
/// must be the same in every build.
class Digest {
 public:
  explicit Digest(std::uint64_t state = 0) : state_(state) {}

  std::uint64_t value() const { return state_; }

  Digest& word(std::uint64_t word) {
    state_ = scramble(state_ ^ word);
    return *this;
  }

  /// Text does not keep a NaN's bits, so every NaN counts as one.
  Digest& number(double x) { return word(std::isnan(x) ? 1 : std::bit_cast<std::uint64_t>(x)); }

  /// The result does not depend on how the numbers are split between calls.
  Digest& numbers(Values values) {
    for (const double x : values) number(x);
    return *this;
  }

  Digest& text(std::string_view text) {
    word(text.size());
    for (std::size_t at = 0; at < text.size(); at += 8) {
      std::uint64_t packed = 0;
      for (const char c : text.substr(at, 8)) packed = packed << 8U | static_cast<std::uint8_t>(c);
      word(packed);
    }
    return *this;
  }

 private:
  std::uint64_t state_;
};

}  // namespace pilotwalk
