# Holds a program to refca's cases of simple CA, with only testthat and jsonlite.
# Copy this file and the folder conformance/cases into tests/testthat, and set `folder`.
# Define analyse(request) in a helper file, as helper-program.R does.
# C1 to C7 are clauses of refca's spec/comparison.md.
folder <- "../../conformance/cases"

as_numbers <- function(x) {  # a case has its values as decimal strings
  if (is.list(x)) x <- matrix(0, length(x), 0)  # no points, or no axes
  storage.mode(x) <- "double"
  x
}

# The coordinates that the program gives to the points of one part that are not empty (C6).
given <- function(result, request, part, kind) {
  x <- as_numbers(as.matrix(result[[part]][[kind]]))
  totals <- switch(part, rows = rowSums(request$table), columns = colSums(request$table),
                   rowSums(request[[part]]))
  if (nrow(x) != length(totals)) return(x)
  if (any(abs(x[totals == 0, ]) > 1e-6, na.rm = TRUE)) stop("an empty point of the ", part, " has a place")
  x[totals > 0, , drop = FALSE]
}

check <- function(case) {
  request <- case$request
  request$table <- as_numbers(request$table)
  result <- tryCatch(analyse(request), error = identity)
  if (inherits(result, "error")) return(expect(case$refusal != "wrong", conditionMessage(result)))  # C6, C7
  if (case$refusal == "required") {
    is_placed <- function(part) length(request[[part]]) && length(result[[part]])
    skip_if(all(request$table >= 0) && !is_placed("supplementary_rows") && !is_placed("supplementary_columns"),
            "the program has no supplementary points")
    return(fail("a negative entry should be refused"))
  }
  truth <- case$expected
  tau <- case$tolerances$eigenvalues
  lambda <- c(as.numeric(truth$eigenvalues), numeric(request$axes))
  due <- min(request$axes, sum(lambda > tau))  # smaller axes may be left out (C3)
  is_near <- function(got, right, tolerance, k) {
    !any(is.nan(got)) && isTRUE(all(abs(got - right) <= tolerance, na.rm = k > due))
  }
  wrong <- character()
  for (k in seq_len(request$axes))  # C1
    if (!is_near(as.numeric(result$eigenvalues)[k], lambda[k], tau, k)) wrong <- c(wrong, paste("eigenvalue", k))

  # Turn each group of true axes to fit the program's rows. For a lone axis, that is a sign (C2).
  kinds <- function(part) intersect(c("principal", "standard"), names(result[[part]]))
  if (due > 0) stopifnot(length(kinds("rows")) > 0, length(kinds("columns")) > 0)
  true_rows <- as_numbers(truth$rows$standard)
  rotation <- matrix(0, ncol(true_rows), request$axes)
  t <- rep(Inf, request$axes)
  groups <- case$tolerances$groups
  for (g in seq_len(NROW(groups))) {
    group <- groups$axes[[g]]
    axes <- group[group <= due]
    if (!length(axes) || groups$tolerance[g] >= 1 || max(group) > ncol(true_rows)) next
    rows <- given(result, request, "rows", kinds("rows")[1])[, axes, drop = FALSE]
    fit <- svd(crossprod(true_rows[, group, drop = FALSE], rows * as.numeric(truth$rows$masses)))
    rotation[group, axes] <- tcrossprod(fit$u, fit$v)
    t[axes] <- groups$tolerance[g]
  }

  # Every part must then have those same axes, within the tolerances of C3 and C4.
  parts <- intersect(c("rows", "columns", "supplementary_rows", "supplementary_columns"), names(truth))
  for (part in parts) for (kind in kinds(part)) {
    got <- given(result, request, part, kind)
    standard <- as_numbers(truth[[part]]$standard) %*% rotation
    m <- as.numeric(truth[[part]]$masses)
    is_active <- part %in% c("rows", "columns")
    stopifnot(nrow(got) == nrow(standard), ncol(got) >= due)
    for (k in seq_len(min(ncol(got), request$axes))) {
      sigma <- sqrt(lambda[k])
      x <- got[, k] * if (kind == "standard") sigma else 1
      right <- standard[, k] * sigma
      if (t[k] >= 1) {  # the direction of the axis is unknown, so only its size is judged
        if (!is_active || kind == "standard") next
        is_right <- is_near(x, right, (sigma + sqrt(lambda[k] + tau)) / sqrt(m), k)
      } else if (is_active) {  # a side may be off centre by up to tau / lambda (C2)
        shifts <- c(0, if (isTRUE(abs(sum(m * x)) <= tau / lambda[k])) sum(m * x))
        is_right <- any(sapply(shifts, function(s) is_near(x, right + s, t[k] * sigma / sqrt(m), k)))
      } else {
        is_right <- is_near(x, right, 2 * t[k] * sqrt(1 + as.numeric(truth[[part]]$squared_distances)), k)
      }
      if (!is_right) wrong <- c(wrong, sprintf("%s$%s on axis %d", part, kind, k))
    }
  }
  expect(!length(wrong), paste("Wrong:", toString(wrong)))
  for (part in parts) if (due > 0 && !length(kinds(part))) skip(paste("the program has no", part))
}

files <- list.files(folder, "[.]json$", recursive = TRUE, full.names = TRUE)
stopifnot("`folder` holds no case" = length(files) > 0)
for (file in files[!basename(dirname(files)) %in% c("subset", "multiple")]) {
  case <- jsonlite::read_json(file, simplifyVector = TRUE)
  test_that(case$id, check(case))
}
