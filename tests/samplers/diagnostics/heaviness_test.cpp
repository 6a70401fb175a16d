#include "pilotwalk/samplers/diagnostics/heaviness.hpp"

#include "pilotwalk/targets/random.hpp"
#include "support/catch.hpp"

using namespace pilotwalk;

namespace {

template <class Draw>
Heaviness heaviness_of(const Draw& draw) {
  Random random(1);
  Vector values(8000);
  for (double& x : values) x = draw(random);
  const Chains chains{Values(values).first(4000), Values(values).last(4000)};
  return {chains, describe(chains)};
}

}  // namespace

TEST_CASE("a heavy tail asks for more draws, unless it has no variance to settle") {
  const Heaviness light = heaviness_of([](Random& random) { return random.exponential(); });
  CHECK(light.ess_multiple == 0);
  CHECK_FALSE(light.unsettled);

  CHECK(heaviness_of([](Random& random) { return std::exp(random.normal()); }).ess_multiple > 4);

  const Heaviness cauchy = heaviness_of([](Random& r) { return r.normal() / r.normal(); });
  CHECK(cauchy.ess_multiple == 0);
  CHECK(cauchy.unsettled);

  CHECK_FALSE(heaviness_of([](Random& r) { return r.uniform() < 0.002 ? 1.0 : 0.0; }).unsettled);
}
