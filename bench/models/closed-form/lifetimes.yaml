# Weibull lifetimes with an unknown shape and scale.
# expect log_shape: mean 0.7, sd 0.4
# expect unit: mean 1, sd 1
parameters:
  shape: {lower: 0}
  scale: {lower: 0}
  life: {size: 8, lower: 0}
model: |
  shape ~ lognormal(0.7, 0.4)
  scale ~ lognormal(5, 1)
  life ~ weibull(shape, scale)
generated: |
  log_shape = log(shape)
  unit = (life[2] / scale)^shape
