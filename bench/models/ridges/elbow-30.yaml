# A corner in two of 30 dimensions.
# expect x: mean 0, sd 1
parameters:
  x:
  y:
  z: {size: 28}
model: |
  x ~ normal(0, 1)
  y ~ normal(abs(x - 1.4), 0.02)
  z ~ normal(0, 1)
