#include "pilotwalk/samplers/diagnostics/heaviness.hpp"

#include <algorithm>

#include "pilotwalk/samplers/diagnostics/describe.hpp"
#include "pilotwalk/samplers/diagnostics/mixing.hpp"
#include "pilotwalk/samplers/diagnostics/pareto.hpp"

namespace pilotwalk {
namespace {

/// At this kurtosis an ESS of 2,000 gives a standard deviation to about 4%. Past it the wish grows
/// as the square, since a sample understates a high kurtosis.
constexpr double usual_kurtosis = 13;
constexpr double most_multiple = 8;
constexpr double most_lingering = 3;
/// Pareto shapes above which a tail has no variance, and no kurtosis.
constexpr double no_variance = 0.5;
constexpr double no_kurtosis = 0.25;
/// An estimated relative error that is worth a warning. With no kurtosis, the true one is larger.
constexpr double large_error = 0.03;

}  // namespace

Heaviness::Heaviness(const Chains& chains, const Statistics& statistics) {
  if (!std::isnormal(statistics.sd)) return;
  const auto squared = [&, per_sd = 1 / statistics.sd](double x) {
    return square((x - statistics.mean) * per_sd);
  };
  double sum = 0;
  for (const Values chain : chains) {
    for (const double x : chain) sum += square(squared(x));
  }
  const auto count = static_cast<double>(chains.size() * chains.front().size());
  const double kurtosis = sum / count;
  if (!(kurtosis > usual_kurtosis)) return;

  Vector values;
  const std::size_t halved = split(chains, values);
  Vector logs = values;
  for (double& x : logs) x = std::log(std::abs(x - statistics.q50));
  // A quantity that nearly always has one value has rare events, and no tail to fit.
  const double shape =
      statistics.q5 == statistics.q95 ? 0 : pareto_shape(std::move(logs), values.size());
  std::ranges::transform(values, values.begin(), squared);
  const double ess = Mixing(std::span(values).first(halved), 2 * chains.size()).ess();
  // Where chains linger far out, the squares mix much more slowly than the ranks show.
  const double lingering = std::fmin(std::fmax(statistics.ess() / (2 * ess), 1), most_lingering);
  // One long stay in a tail can pass for a tail with no variance.
  if (shape <= no_variance || lingering == most_lingering) {
    ess_multiple =
        lingering * std::min(square((kurtosis - 1) / (usual_kurtosis - 1)), most_multiple);
  }
  unsettled = shape > no_variance ||
              (shape > no_kurtosis && (kurtosis - 1) / (4 * ess) > square(large_error));
}

}  // namespace pilotwalk
