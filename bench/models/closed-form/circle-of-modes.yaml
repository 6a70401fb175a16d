# Five modes on a circle.
# expect x: mean 0, sd 4.2615
# expect y: mean 0, sd 4.2615
parameters:
  x:
  y:
model: |
  angle = 2 * pi * (1:5) / 5
  target += log_sum_exp(normal_lpdf(x, 6 * cos(angle), 0.4) + normal_lpdf(y, 6 * sin(angle), 0.4))
