# A ridge that no polynomial follows.
# expect x: mean 0, sd 1
parameters:
  x:
  y:
model: |
  x ~ normal(0, 1)
  y ~ normal(sin(2 * x), 0.03)
