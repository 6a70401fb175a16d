# A hierarchy whose mean has three modes of different widths.
# expect mu: mean 11, sd 7.0157
# expect log_tau: mean -0.5, sd 0.8
parameters:
  mu:
  tau: {lower: 0}
  theta: {size: 8}
model: |
  target += log_mix([0.2, 0.5, 0.3], normal_lpdf(mu, 0, 0.3), normal_lpdf(mu, 10, 0.6), normal_lpdf(mu, 20, 0.3))
  tau ~ lognormal(-0.5, 0.8)
  theta ~ normal(mu, tau)
generated: |
  log_tau = log(tau)
