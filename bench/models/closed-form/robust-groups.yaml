# Heavy-tailed group effects about a mean that is far from zero.
# expect mu: mean 250, sd 10
# expect log_tau: mean 2, sd 1
parameters:
  mu:
  tau: {lower: 0}
  theta: {size: 10}
model: |
  mu ~ normal(250, 10)
  tau ~ lognormal(2, 1)
  theta ~ student_t(6, mu, tau)
generated: |
  log_tau = log(tau)
