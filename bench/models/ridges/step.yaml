# Two level ridges, joined by a thin, steep one.
# expect x: mean 0, sd 1
parameters:
  x:
  y:
model: |
  x ~ normal(0, 1)
  y ~ normal(tanh(4 * (x - 1.3)), 0.02)
