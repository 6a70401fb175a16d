# Each deviation is drawn about the one above it.
# expect log_low: mean 0, sd 0.8660
# expect z: mean 0, sd 1
parameters:
  top: {lower: 0}
  middle: {lower: 0}
  low: {lower: 0}
  x: {size: 10}
model: |
  top ~ lognormal(0, 0.5)
  middle ~ lognormal(log(top), 0.5)
  low ~ lognormal(log(middle), 0.5)
  x ~ normal(0, low)
generated: |
  log_low = log(low)
  z = x[4] / low
