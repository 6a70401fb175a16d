#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace pilotwalk {

/// The first word after the seed in a stream's path.
enum class Stage : std::uint8_t { pilot, production, generated, analysis };

/// One step of SplitMix64 (Steele et al. 2014). Seeds and stored digests depend on its every bit.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

/// A random stream: xoshiro256++ (Blackman and Vigna 2021), with Boost's portable distributions.
class Random {
 public:
  using result_type = std::uint64_t;
  using State = std::array<std::uint64_t, 4>;

  /// Streams whose paths differ anywhere are unrelated, neighbouring seeds included.
  explicit Random(std::uint64_t seed = 0, Stage stage = Stage::analysis,
                  std::initializer_list<std::uint64_t> path = {});
  explicit Random(const State& state) : state_(state) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }

  result_type operator()() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17U;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

  /// A new stream, seeded from this one.
  Random split() { return Random((*this)()); }
  const State& state() const { return state_; }

  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>((*this)() >> 12U) + 0.5) * 0x1p-52; }
  /// One of 0, ..., count - 1.
  std::uint64_t below(std::uint64_t count);
  /// An index, with chances in proportion to weights that sum to `total`.
  std::size_t pick(std::span<const double> weights, double total = 1) {
    double left = total * uniform();
    std::size_t i = 0;
    for (; i + 1 < weights.size() && left >= weights[i]; ++i) left -= weights[i];
    return i;
  }
  double normal();
  void normals(std::span<double> out);
  double exponential();
  /// With unit scale.
  double gamma(double shape);
  double chi_squared(double degrees) { return 2 * gamma(degrees / 2); }

 private:
  State state_{};
};

/// A seed from the operating system, small enough to survive JSON and a spreadsheet.
std::uint64_t fresh_seed();

}  // namespace pilotwalk
