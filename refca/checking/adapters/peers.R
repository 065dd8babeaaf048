# The adapters of the R packages. Each is called as its documentation shows.
# The arguments are the name of a package, and the folder of this file.
name <- commandArgs(trailingOnly = TRUE)[1]
source(file.path(commandArgs(trailingOnly = TRUE)[2], "survey_peers.R"))
invisible(suppressMessages(loadNamespace(name)))

# The table with its supplementary rows below and columns beside, and where they are.
stacked <- function(x, rows, columns) {
  corner <- matrix(0, nrow(rows), ncol(columns))
  all <- rbind(cbind(x, columns), cbind(rows, corner))
  dimnames(all) <- list(paste0("r", seq_len(nrow(all))), paste0("c", seq_len(ncol(all))))
  list(all = all, rows = nrow(x) + seq_len(nrow(rows)), columns = ncol(x) + seq_len(ncol(columns)))
}
or <- function(indices, none) if (length(indices)) indices else none
grid <- function(values) if (!is.null(values)) unname(as.matrix(values))
listed <- function(values) I(as.numeric(values))  # stays a list even when it has one value

adapters <- list(
  FactoMineR = function(x, axes, rows, columns) {
    s <- stacked(x, rows, columns)
    fit <- FactoMineR::CA(s$all, ncp = axes, graph = FALSE,
                          row.sup = or(s$rows, NULL), col.sup = or(s$columns, NULL))
    active <- function(side, standard, masses) list(
      masses = listed(masses), principal = grid(side$coord), standard = grid(standard),
      contributions = grid(side$contrib) / 100, cos2 = grid(side$cos2))
    extra <- function(side, count) if (count) list(
      principal = matrix(unlist(side$coord), count), cos2 = matrix(unlist(side$cos2), count))
    list(eigenvalues = listed(fit$eig[, 1]), inertia_shares = listed(fit$eig[, 2] / 100),
         rows = active(fit$row, fit$svd$U, fit$call$marge.row),
         columns = active(fit$col, fit$svd$V, fit$call$marge.col),
         supplementary_rows = extra(fit$row.sup, nrow(rows)),
         supplementary_columns = extra(fit$col.sup, ncol(columns)))
  },
  ca = function(x, axes, rows, columns) {
    s <- stacked(x, rows, columns)
    fit <- ca::ca(s$all, suprow = or(s$rows, NA), supcol = or(s$columns, NA))
    active <- function(i, masses, distances, inertias, standard) list(
      masses = listed(masses[i]), squared_distances = listed(distances[i]^2),
      inertias = listed(inertias[i]), standard = grid(standard[i, , drop = FALSE]))
    extra <- function(i, standard) if (length(i)) list(standard = grid(standard[i, , drop = FALSE]))
    list(eigenvalues = listed(fit$sv^2),
         rows = active(seq_len(nrow(x)), fit$rowmass, fit$rowdist, fit$rowinertia, fit$rowcoord),
         columns = active(seq_len(ncol(x)), fit$colmass, fit$coldist, fit$colinertia, fit$colcoord),
         supplementary_rows = extra(s$rows, fit$rowcoord),
         supplementary_columns = extra(s$columns, fit$colcoord))
  },
  ade4 = function(x, axes, rows, columns) {
    fit <- ade4::dudi.coa(as.data.frame(x), scannf = FALSE, nf = axes)
    list(eigenvalues = listed(fit$eig),
         rows = list(masses = listed(fit$lw), principal = grid(fit$li), standard = grid(fit$l1)),
         columns = list(masses = listed(fit$cw), principal = grid(fit$co), standard = grid(fit$c1)),
         supplementary_rows = if (nrow(rows))
           list(principal = grid(ade4::suprow(fit, as.data.frame(rows))$lisup)),
         supplementary_columns = if (ncol(columns))
           list(principal = grid(ade4::supcol(fit, as.data.frame(columns))$cosup)))
  },
  vegan = function(x, axes, rows, columns) {
    fit <- vegan::cca(x)
    list(eigenvalues = listed(fit$CA$eig), total_inertia = fit$tot.chi,
         rows = list(standard = grid(fit$CA$u)), columns = list(standard = grid(fit$CA$v)),
         supplementary_rows = if (nrow(rows) && length(fit$CA$eig))
           list(standard = grid(predict(fit, as.data.frame(rows), type = "wa", model = "CA"))),
         supplementary_columns = if (ncol(columns) && length(fit$CA$eig))
           list(standard = grid(predict(fit, as.data.frame(columns), type = "sp", model = "CA"))))
  },
  MASS = function(x, axes, rows, columns) {
    fit <- MASS::corresp(x, nf = axes)
    list(eigenvalues = listed(fit$cor^2),
         rows = list(standard = grid(fit$rscore)), columns = list(standard = grid(fit$cscore)))
  }
)

subset_adapters <- list(
  ca = function(x, axes, rows, columns, i, j) {
    s <- stacked(x, rows, columns)
    fit <- ca::ca(s$all, suprow = or(s$rows, NA), supcol = or(s$columns, NA),
                  subsetrow = if (length(i) < nrow(x)) i else NA,
                  subsetcol = if (length(j) < ncol(x)) j else NA)
    points <- function(k, distances, standard) if (length(k))
      list(squared_distances = listed(distances[k]^2), standard = grid(standard[k, , drop = FALSE]))
    list(eigenvalues = listed(fit$sv^2),
         rows = c(points(seq_along(i), fit$rowdist, fit$rowcoord), list(masses = listed(fit$rowmass[seq_along(i)]))),
         columns = c(points(seq_along(j), fit$coldist, fit$colcoord), list(masses = listed(fit$colmass[seq_along(j)]))),
         supplementary_rows = points(length(i) + seq_len(nrow(rows)), fit$rowdist, fit$rowcoord),
         supplementary_columns = points(length(j) + seq_len(ncol(columns)), fit$coldist, fit$colcoord))
  }
)

answer <- function(request) {
  method <- or(request$method, "simple")
  adapter <- list(simple = adapters, subset = subset_adapters, multiple = survey_adapters)[[method]][[name]]
  if (is.null(adapter)) return(list(unsupported = paste("it has no", method, "correspondence analysis")))
  if (method == "multiple") return(adapter(read_survey(request), request$axes))
  n <- length(request$row_labels)
  p <- length(request$column_labels)
  names <- list(paste0("r", seq_len(n)), paste0("c", seq_len(p)))
  x <- matrix(as.numeric(unlist(request$table)), n, p, byrow = TRUE, dimnames = names)
  rows <- matrix(as.numeric(unlist(request$supplementary_rows)), ncol = p, byrow = TRUE,
                 dimnames = list(NULL, names[[2]]))
  columns <- matrix(as.numeric(unlist(request$supplementary_columns)), nrow = n,
                    dimnames = list(names[[1]], NULL))
  if (method == "simple") return(adapter(x, request$axes, rows, columns))
  adapter(x, request$axes, rows, columns, unlist(request$subset_rows) + 1, unlist(request$subset_columns) + 1)
}

# jsonlite writes 15 digits at most, and a double needs 17.
encode <- function(value) {
  wrap <- function(items) paste0("[", paste(items, collapse = ","), "]")
  numbers <- function(x) ifelse(is.finite(x), sprintf("%.17g", x), '"NaN"')
  if (is.null(value)) "null"
  else if (is.list(value)) paste0("{", paste0('"', names(value), '":', vapply(value, encode, ""), collapse = ","), "}")
  else if (is.character(value)) as.character(jsonlite::toJSON(value, auto_unbox = TRUE))
  else if (is.matrix(value)) wrap(vapply(seq_len(nrow(value)), function(i) wrap(numbers(value[i, ])), ""))
  else if (inherits(value, "AsIs")) wrap(numbers(value))
  else numbers(value)
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  request <- jsonlite::parse_json(line)
  warned <- character()
  note <- function(w) { warned <<- c(warned, conditionMessage(w)); invokeRestart("muffleWarning") }
  capture.output(reply <- tryCatch(
    withCallingHandlers(suppressMessages(answer(request)), warning = note),
    error = function(e) list(error = conditionMessage(e))))
  if (length(warned)) reply$warnings <- warned
  about <- list(name = name, version = packageDescription(name)$Version)
  cat(encode(c(list(id = request$id, implementation = about), reply)), "\n", sep = "")
  flush(stdout())
}
