# A level ridge that turns steeply upward.
# expect x: mean 0, sd 1
parameters:
  x:
  y:
model: |
  x ~ normal(0, 1)
  y ~ normal(20 * max(x - 1.4, 0), 0.05)
