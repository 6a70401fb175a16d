#include "pilotwalk/samplers/diagnostics/mixing.hpp"

#include <algorithm>
#include <bit>
#include <complex>
#include <numeric>
#include <unsupported/Eigen/FFT>

#include "pilotwalk/targets/simd/products.hpp"

namespace pilotwalk {
namespace {

/// An FFT there and back costs about as much as this many lags.
constexpr std::size_t direct_lags = 512;

}  // namespace

double LagProducts::operator()(std::size_t lag) {
  if (lag >= direct_lags) {
    if (all_.empty()) transform();
    return all_[lag];
  }
  double sum = 0;
  for (std::size_t start = 0; start < values_.size(); start += length_) {
    sum += products::dot(&values_[start], &values_[start + lag], length_ - lag);
  }
  return sum;
}

void LagProducts::transform() {
  Eigen::FFT<double> fft;
  fft.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  Vector padded(std::bit_ceil(2 * length_));
  std::vector<std::complex<double>> spectrum;
  std::vector<std::complex<double>> power(padded.size() / 2 + 1);
  for (std::size_t start = 0; start < values_.size(); start += length_) {
    std::ranges::copy(values_.subspan(start, length_), padded.begin());
    fft.fwd(spectrum, padded);
    for (std::size_t i = 0; i < power.size(); ++i) power[i] += std::norm(spectrum[i]);
  }
  fft.inv(all_, power);
}

Mixing::Mixing(std::span<double> values, std::size_t chains)
    : values_(values), length_(values.size() / chains) {
  if (length_ < 2 || std::ranges::adjacent_find(values, std::not_equal_to()) == values.end())
    return;
  const auto length = static_cast<double>(length_);
  const auto count = static_cast<double>(chains);
  Vector means(chains);
  for (std::size_t k = 0; k < chains; ++k) {
    const std::span<double> chain = values.subspan(k * length_, length_);
    const double mean = means[k] = std::reduce(chain.begin(), chain.end()) / length;
    for (double& value : chain) value -= mean;
  }
  const double grand = std::reduce(means.begin(), means.end()) / count;
  double between = 0;
  for (const double mean : means) between += square(mean - grand) / std::max(1.0, count - 1);
  const double squares = products::dot(values.data(), values.data(), values.size()) / count;
  within_ = squares / (length - 1);
  total_ = squares / length + between;
}

double Mixing::rhat() const { return std::sqrt(total_ / within_); }

double Mixing::ess() const {
  if (length_ < 3 || !(total_ > 0)) return not_a_number;
  const auto size = static_cast<double>(values_.size());
  LagProducts products(values_, length_);
  const auto correlation = [&](std::size_t lag) {
    return 1 - (within_ - products(lag) / size) / total_;
  };
  double even = 1;
  double pair = even + correlation(1);
  double least = infinity;
  double sum = 0;
  std::size_t lag = 0;
  while (lag + 5 < length_ && pair > 0) {
    least = std::min(least, pair);
    sum += least;
    lag += 2;
    even = correlation(lag);
    pair = even + correlation(lag + 1);
  }
  if (lag == 0) sum = 1;
  const double time = 2 * sum - 1 + (pair >= 0 || even > 0 ? even : 0);
  return size / std::max(time, 1 / std::log10(size));
}

}  // namespace pilotwalk
