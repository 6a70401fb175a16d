# A hierarchy whose deviation is either small or large.
# expect log_tau: mean -1.4, sd 1.9825
parameters:
  tau: {lower: 0}
  theta: {size: 6}
model: |
  target += log_mix(0.6, lognormal_lpdf(tau, -3, 0.3), lognormal_lpdf(tau, 1, 0.3))
  theta ~ normal(0, tau)
generated: |
  log_tau = log(tau)
