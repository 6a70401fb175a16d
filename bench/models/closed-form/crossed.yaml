# Cells about row and column effects, with three unknown deviations.
# expect log_rows: mean 0, sd 0.5
# expect log_cells: mean -1.5, sd 0.7
parameters:
  rows_sd: {lower: 0}
  columns_sd: {lower: 0}
  cells_sd: {lower: 0}
  row: {size: 3}
  column: {size: 3}
  cell: {size: 9}
model: |
  rows_sd ~ lognormal(0, 0.5)
  columns_sd ~ lognormal(-1, 0.5)
  cells_sd ~ lognormal(-1.5, 0.7)
  row ~ normal(0, rows_sd)
  column ~ normal(0, columns_sd)
  cell ~ normal(row[[1, 1, 1, 2, 2, 2, 3, 3, 3]] + column[[1, 2, 3, 1, 2, 3, 1, 2, 3]], cells_sd)
generated: |
  log_rows = log(rows_sd)
  log_cells = log(cells_sd)
