# Varying slopes whose mean has two modes, beside varying intercepts.
# expect slope: mean 1.25, sd 1.3158
# expect log_spread: mean -1, sd 0.5
parameters:
  level:
  slope:
  spread: {lower: 0}
  a: {size: 4}
  b: {size: 4}
model: |
  level ~ normal(0, 1)
  target += log_mix(0.75, normal_lpdf(slope, 2, 0.2), normal_lpdf(slope, -1, 0.25))
  spread ~ lognormal(-1, 0.5)
  a ~ normal(level, spread)
  b ~ normal(slope, spread)
generated: |
  log_spread = log(spread)
