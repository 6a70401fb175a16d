# A peak on a low, wide shelf that holds 8% of the mass.
# expect x[1]: mean 0, sd 0.57375953
parameters: {x: {size: 3}}
model: |
  target += log_mix(0.92, sum(normal_lpdf(x, 0, 0.1)), sum(normal_lpdf(x, 0, 2)))
