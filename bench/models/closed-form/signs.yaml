# Three coordinates with two unequal modes each, which makes eight modes.
# expect x[1]: mean 1.2, sd 2.7785
# expect x[3]: mean 1.2, sd 2.7785
parameters:
  x: {size: 3}
model: |
  target += log_mix(0.7, normal_lpdf(x, 3, 0.4), normal_lpdf(x, -3, 0.4))
