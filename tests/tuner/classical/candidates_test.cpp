#include "fixtures.hpp"
#include "pilotwalk/targets/callable.hpp"
#include "pilotwalk/tuner/updates.hpp"

using namespace pilotwalk;
using namespace pilotwalk::testing;

namespace {

Target ridge() {
  return formula({real("x"), real("y")}, "x ~ normal(0, 1)\ny ~ normal(0.9 * x, sqrt(0.19))");
}

Target every_type() {
  return formula(
      {integer("k", 0, 9), real("beta", 3), positive("sigma"), simplex("p", 3)},
      "k ~ poisson(3)\nbeta ~ normal(k / 3, 1)\nsigma ~ gamma(2, 3)\ntarget += log(p[1])");
}

Candidate coded_gibbs(double slope, double deviation) {
  return scheme({{{"x"}, {gibbs([=](auto& v, Random& random) {
                    v[0] = slope * v[1] + deviation * random.normal();
                  })}}});
}

/// A ten-dimensional normal whose evaluations are dear, with an approximation.
Target with_screen(const std::string& approximation) {
  const std::vector<Parameter> x{real("x", 10)};
  const Target dear(x, [](const Eigen::VectorXd& v) { return -v.squaredNorm() / 2; });
  return dear.with_approximation(formula_approximation(x, {approximation}));
}

double evaluations_per_ess(const Outcome& run) {
  const auto evaluations = static_cast<double>(run.draws.record.production_evaluations);
  return evaluations / run.summary.rows[run.summary.worst_first().front()].ess();
}

}  // namespace

TEST_CASE("a candidate that cannot serve its parameters is refused by name") {
  const auto refused = [](const Candidate& candidate, std::string_view phrase) {
    return refuses([&] { validate(every_type(), {.candidates = {candidate}}); }, phrase);
  };
  const auto on = [](std::string name, Candidate candidate) {
    return scheme({{{std::move(name)}, {std::move(candidate)}}});
  };
  CHECK(refused(scheme({{{"sigam"}}}), "'sigam', which is not a parameter; did you mean 'sigma'"));
  CHECK(refused(scheme({{{"beta[4]"}}}), "'beta[4]', which is not an element"));
  CHECK(refused(scheme({{{"beta["}}}), "not an element"));
  CHECK(refused(scheme({{{"p[1]"}}}), "name all of 'p'"));
  CHECK(refused(scheme({{{"beta", "beta[2]"}}}), "'beta[2]' twice"));
  CHECK(refused(scheme({{{"k"}}}, "spiral"), "no scan 'spiral'"));
  CHECK(refused(on("k", scheme({{{"k"}}})), "blocks cannot hold blocks"));
  CHECK(refused({"walk"}, "integer 'k'"));
  CHECK(refused(on("k", {"slice"}), "integer 'k'"));
  CHECK(refused(on("sigma", {"lattice"}), "'sigma' is not one"));
  CHECK(refused(on("k", {"lattice", {1.5}}), "whole number"));
  CHECK(refused(on("p", {.kernel = "walk", .boundary = "reflect"}), "cannot serve 'p'"));
  CHECK(refused(on("sigma", {.kernel = "walk", .boundary = "bounce"}), "no boundary 'bounce'"));
  CHECK(refused(on("beta", {.kernel = "walk", .covariance = {"dense"}, .boundary = "reflect"}),
                "correlated steps"));
  CHECK(refused(on("sigma", {"gibbs"}), "needs one draw of sigma"));
  CHECK(refused(scheme({gibbs_block("sigma", "k ~ poisson(3)")}), "must draw exactly sigma"));
  CHECK(refused(on("sigma", {"custom"}), "code of your own"));
}

TEST_CASE("each block has its own race, and what is left out forms one more") {
  const Outcome blocked = run_with(
      every_type(),
      {scheme({{{"k"}, {{"lattice"}}},
               {{"sigma"}, {{"walk"}, {"slice"}, {.kernel = "walk", .boundary = "truncate"}}},
               {{"beta[2]"}}},
              GENERATE("systematic", "random"))});
  std::vector<std::string> winners;
  for (const CandidateScore& row : blocked.pilot.candidates) {
    if (row.chosen) winners.push_back(row.block);
  }
  CHECK(winners == std::vector<std::string>{"", "k", "sigma", "beta[2]", "beta[1], beta[3], p"});
  blocked.check_mean("k", 2.9919);
  blocked.check_mean("beta[2]", 2.9919 / 3);
  blocked.check_mean("sigma", 2.0 / 3);
  blocked.check_mean("p[1]", 0.5);
}

TEST_CASE("a bounded parameter is right on its own scale, and wasted proposals are reported") {
  const std::string boundary = GENERATE("reject", "reflect", "truncate");
  const Candidate walk{.kernel = "walk", .boundary = boundary};
  const Outcome piled = run_with(formula({positive("v")}, "v ~ exponential(1e9)"), {walk});
  piled.check_mean("v", 1e-9);
  CHECK((piled.chosen().outside > 0.1) == (boundary == "reject"));
  run_with(formula({bounded("p", 0, 1)}, "p ~ uniform(0, 1)"), {walk}).check_mean("p", 0.5);
}

TEST_CASE("the pilot refuses a wrong Gibbs draw, and passes a right one") {
  const auto refused = [](const Candidate& candidate) {
    return refuses([&] { tune(ridge(), {.candidates = {candidate}, .seed = 1}); },
                   "not the full conditional of x");
  };
  CHECK(refused(scheme({gibbs_block("x", "x ~ normal(0.9 * y, 0.19)")})));
  CHECK(refused(scheme({gibbs_block("x", "x ~ normal(0.88 * y, 0.4359)")})));
  CHECK(refused(coded_gibbs(0.9, 0.55)));
  CHECK(refused(coded_gibbs(0.6, 0.4359)));
  run_with(ridge(), {scheme({gibbs_block("x", "x ~ normal(0.9 * y, 0.4359)")})}).check_mean("x", 0);
  run_with(ridge(), {coded_gibbs(0.9, std::sqrt(0.19))}).check_mean("x", 0);
}

TEST_CASE("a coded Gibbs draw with a wrong slope is refused, whichever contexts are tried") {
  const TuneOptions options{.candidates = {coded_gibbs(0.6, 0.4359)},
                            .seed = GENERATE(range(1U, 21U))};
  CHECK(refuses([&] { tune(ridge(), options); }, "not the full conditional of x"));
}

TEST_CASE("an independent proposal must cover the posterior") {
  const Target target = formula({real("x")}, "x ~ normal(1, 1)");
  const Candidate half{.kernel = "independent", .draw = "x ~ exponential(1)"};
  CHECK(refuses([&] { tune(target, {.candidates = {half}, .seed = 1}); }, "can never draw"));
  const Candidate wide = independent([](auto& x, Random& random) { x[0] = 3 * random.normal(); },
                                     [](const auto& x) { return -square(x[0] / 3) / 2; });
  run_with(target, {wide}).check_mean("x", 1);
}

TEST_CASE("the pilot tunes the scale of a user's asymmetric proposal") {
  const Candidate multiply = custom([](auto& v, double scale, Random& random) {
    const double step = 1e-4 * scale * random.normal();
    v[0] *= std::exp(step);
    return step;
  });
  const Outcome tuned = run_with(formula({positive("v")}, "v ~ gamma(2, 3)"), {multiply});
  tuned.check_mean("v", 2.0 / 3);
  CHECK(std::abs(std::log(tuned.chosen().scale / 1.9e4)) < std::log(2.5));
}

TEST_CASE("a good screen saves dear evaluations") {
  const Target target = with_screen("x ~ normal(0.05, 1.05)");
  const Outcome plain = run_with(target, {{.kernel = "walk", .screen = false}});
  const Outcome screened = run_with(target, {{"walk"}});
  screened.check_mean("x[1]", 0);
  CHECK(screened.draws.record.approximations > 0);
  CHECK(3 * evaluations_per_ess(screened) < evaluations_per_ess(plain));
}

TEST_CASE("a bad screen is dropped, and leaves the posterior right even when forced") {
  const Target target =
      with_screen(GENERATE("x ~ normal(2, 0.3)", "x ~ normal(0, 1)\nx[1] ~ exponential(1)"));
  run_with(target, {{.kernel = "walk", .screen = true}}).check_mean("x[1]", 0);
  run_with(target, {{"walk"}}).check_mean("x[1]", 0);
}

TEST_CASE("a screen that does not pay loses the race") {
  const Tuning tuning =
      tune(with_screen("x ~ normal(2, 0.3)"), {.candidates = {{"walk"}}, .seed = 1});
  CHECK(tuning.proposal.parts().kernel["kernel"].text() == "walk");
}

TEST_CASE("the pilot's own fit can be the screen") {
  const Target target({real("x", 10)},
                      [](const Eigen::VectorXd& v) { return -v.squaredNorm() / 2; });
  const Outcome screened = run_with(target, {{.kernel = "walk", .screen = true}});
  screened.check_mean("x[1]", 0);
  CHECK(3 * evaluations_per_ess(screened) < evaluations_per_ess(run_with(target, {{"walk"}})));
}

TEST_CASE("a forced screen saves evaluations even where it costs as much as the model") {
  const std::vector<Parameter> x{real("x", 10)};
  const Target target =
      formula(x, "x ~ normal(0, 1)").with_approximation(formula(x, "x ~ normal(0.05, 1.05)"));
  CHECK(3 * evaluations_per_ess(run_with(target, {{.kernel = "walk", .screen = true}})) <
        evaluations_per_ess(run_with(target, {{.kernel = "walk", .screen = false}})));
  run_with(target, {{.kernel = "independent", .screen = true}}).check_mean("x[1]", 0);
}
