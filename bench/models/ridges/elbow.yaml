# A straight ridge that turns a corner, with 7% of the mass beyond.
# expect x: mean 0, sd 1
parameters:
  x:
  y:
model: |
  x ~ normal(0, 1)
  y ~ normal(abs(x - 1.5), 0.02)
