# A hierarchy whose mean has two modes.
# expect mu: mean -1.6, sd 3.7
# expect log_tau: mean -1, sd 0.6
parameters:
  mu:
  tau: {lower: 0}
  theta: {size: 5}
model: |
  target += log_mix(0.3, normal_lpdf(mu, 4, 0.5), normal_lpdf(mu, -4, 0.5))
  tau ~ lognormal(-1, 0.6)
  theta ~ normal(mu, tau)
generated: |
  log_tau = log(tau)
