# Proportions about a common mean, with an unknown concentration.
# expect centre: mean 0.4, sd 0.1477
# expect log_strength: mean 3, sd 0.6
parameters:
  centre: {lower: 0, upper: 1}
  strength: {lower: 0}
  share: {size: 9, lower: 0, upper: 1}
model: |
  centre ~ beta(4, 6)
  strength ~ lognormal(3, 0.6)
  share ~ beta(centre * strength, (1 - centre) * strength)
generated: |
  log_strength = log(strength)
