# The program that test-conformance.R tests. Replace the body with a call to your package.
# `request` has the matrices `table`, `supplementary_rows` and `supplementary_columns`, and `axes`.
# The supplementary matrices have a row for each point, and are list() if there is none.
analyse <- function(request) {
  table <- request$table
  stopifnot(table >= 0, rowSums(table) > 0, colSums(table) > 0, unlist(request$supplementary_rows) >= 0,
            unlist(request$supplementary_columns) >= 0)
  f <- table / sum(table)
  r <- rowSums(f)
  c <- colSums(f)
  s <- svd((f - r %o% c) / sqrt(r %o% c), nu = request$axes, nv = request$axes)
  rows <- s$u / sqrt(r)
  columns <- s$v / sqrt(c)
  place <- function(points, other_side) if (length(points)) list(principal = proportions(points, 1) %*% other_side)
  list(eigenvalues = s$d[seq_len(request$axes)]^2,
       rows = list(standard = rows),
       columns = list(standard = columns),
       supplementary_rows = place(request$supplementary_rows, columns),
       supplementary_columns = place(request$supplementary_columns, rows))
}
