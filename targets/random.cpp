#include "pilotwalk/targets/random.hpp"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <random>

#include "pilotwalk/targets/simd/normals.hpp"

namespace pilotwalk {
Random::Random(std::uint64_t seed, Stage stage, std::initializer_list<std::uint64_t> path) {
  std::uint64_t key = scramble(scramble(seed) ^ static_cast<std::uint64_t>(stage));
  for (const std::uint64_t word : path) key = scramble(key ^ scramble(word));
  for (std::uint64_t& word : state_) word = key = scramble(key);
}

std::uint64_t Random::below(std::uint64_t count) {
  return boost::random::uniform_int_distribution<std::uint64_t>(0, count - 1)(*this);
}

double Random::normal() { return boost::random::normal_distribution<double>()(*this); }

[[gnu::flatten]] void Random::normals(std::span<double> out) {
  Random local = *this;  // Keeps the state in registers.
  boost::random::normal_distribution<double> normal;
  const std::size_t blocks = out.size() / (2 * normals_per_block) * 2;  // Fewer are not worth it.
  for (double& value : out.first(blocks * normals_per_block)) value = local.uniform();
  if (blocks > 0) box_muller(out.data(), blocks);
  for (double& value : out.subspan(blocks * normals_per_block)) value = normal(local);
  *this = local;
}

double Random::exponential() { return boost::random::exponential_distribution<double>()(*this); }

// Marsaglia and Tsang (2000). Boost's gamma calls tan and is several times slower.
double Random::gamma(double shape) {
  if (shape < 1) return gamma(shape + 1) * std::pow(uniform(), 1 / shape);
  const double d = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  for (;;) {
    const double x = normal();
    const double root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = uniform();
    if (u < 1 - 0.0331 * x * x * x * x) return d * v;
    if (!(std::log(u) >= x * x / 2 + d * (1 - v + std::log(v)))) return d * v;
  }
}

std::uint64_t fresh_seed() { return std::random_device()(); }

}  // namespace pilotwalk
