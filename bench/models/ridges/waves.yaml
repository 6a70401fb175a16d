# A parabola that carries a wave.
# expect x[1]: mean 0, sd 0.7
# expect x[2]: mean 0.49, sd 0.69476615
parameters: {x: {size: 3}}
model: |
  x[1] ~ normal(0, 0.7)
  x[2] ~ normal(x[1]^2, 0.05)
  x[3] ~ normal(sin(3*x[2]), 0.05)
