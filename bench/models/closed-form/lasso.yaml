# Sharp-peaked effects that share an unknown scale.
# expect log_scale: mean -1, sd 0.9
# expect ratio: mean 0, sd 1.4142
parameters:
  scale: {lower: 0}
  effect: {size: 7}
model: |
  scale ~ lognormal(-1, 0.9)
  effect ~ double_exponential(0, scale)
generated: |
  log_scale = log(scale)
  ratio = effect[3] / scale
