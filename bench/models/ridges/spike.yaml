# Half the mass in a spike 3,000 times narrower than the rest.
# expect x: mean 0, sd 2.1213
parameters: {x: {}}
model: |
  target += log_mix(0.5, normal_lpdf(x, 0, 0.001), normal_lpdf(x, 0, 3))
