# Positive effects whose typical size is either of two.
# expect log_size: mean 1.8, sd 1.5
parameters:
  typical: {lower: 0}
  effect: {size: 6, lower: 0}
model: |
  target += log_mix(0.4, lognormal_lpdf(typical, 0, 0.3), lognormal_lpdf(typical, 3, 0.3))
  effect ~ gamma(8, 8 / typical)
generated: |
  log_size = log(typical)
