# Scores about a loading of either sign.
# expect loading: mean 0, sd 2.0224
# expect log_noise: mean -1, sd 0.5
parameters:
  loading:
  noise: {lower: 0}
  score: {size: 5}
model: |
  abs(loading) ~ normal(2, 0.3)
  noise ~ lognormal(-1, 0.5)
  score ~ normal(loading * (1:5), noise)
generated: |
  log_noise = log(noise)
