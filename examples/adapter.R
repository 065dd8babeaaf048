# A complete adapter in R: refca check --command "Rscript examples/adapter.R"
analyse <- function(table, axes) {
  if (any(table < 0) || any(rowSums(table) == 0) || any(colSums(table) == 0))
    return(list(error = jsonlite::unbox("a negative entry, or an empty row or column")))
  f <- table / sum(table)
  r <- rowSums(f)
  c <- colSums(f)
  s <- svd((f - r %o% c) / sqrt(r %o% c), nu = axes, nv = axes)
  # Decimal strings keep all 17 digits, where jsonlite would write 15.
  text <- function(x) formatC(x, digits = 17, format = "g", width = 1)
  list(eigenvalues = text(s$d[1:axes]^2),
       rows = list(standard = text(s$u / sqrt(r))),
       columns = list(standard = text(s$v / sqrt(c))))
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  request <- jsonlite::fromJSON(line)
  reply <- analyse(request$table * 1, request$axes)
  cat(jsonlite::toJSON(c(list(id = jsonlite::unbox(request$id)), reply)), "\n", sep = "")
  flush(stdout())
}
