# Pupils in classes in one school, with an unknown deviation at each level.
# expect log_between: mean -0.5, sd 0.7
# expect log_within: mean 0, sd 0.6
# expect pupil_z: mean 0, sd 1
parameters:
  school:
  between: {lower: 0}
  within: {lower: 0}
  class: {size: 4}
  pupil: {size: 12}
model: |
  school ~ normal(0, 2)
  between ~ lognormal(-0.5, 0.7)
  within ~ lognormal(0, 0.6)
  class ~ normal(school, between)
  pupil ~ normal(class[[1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4]], within)
generated: |
  log_between = log(between)
  log_within = log(within)
  pupil_z = (pupil[12] - class[4]) / within
