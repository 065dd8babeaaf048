# The adapters of the R packages for multiple CA. Each is called as its documentation shows.

# A request as data frames of factors. Each category gets a code that sorts as `categories` does.
#   x, extra, everyone:         the active individuals, the supplementary ones, and both
#   n, weights:                 how many are active, and their weights
#   active, excluded, missing:  the codes of those categories
#   groups, numbers:            the supplementary variables and numbers
read_survey <- function(request) {
  key <- function(answer) if (is.null(answer)) "missing" else paste0("=", answer)
  coded <- function(answers, known, name) {
    keys <- vapply(answers, key, "")
    sprintf("%s.c%04d", name, match(keys, unique(c(vapply(known, key, ""), keys))))
  }
  frame <- function(columns, prefix)
    data.frame(setNames(columns, sprintf("%s%04d", prefix, seq_along(columns))), stringsAsFactors = TRUE)
  records <- c(request$records, request$supplementary_records)
  known <- c(request$categories, request$excluded)
  owners <- match(vapply(known, `[[`, "", 1), unlist(request$variables))
  codes <- character(length(known))
  columns <- list()
  for (q in seq_along(request$variables)) {
    own <- lapply(known[owners == q], `[[`, 2)
    codes[owners == q] <- coded(own, own, sprintf("v%04d", q))
    columns[[q]] <- coded(lapply(records, `[[`, q), own, sprintf("v%04d", q))
  }
  everyone <- frame(columns, "v")
  n <- length(request$records)
  placed <- request$supplementary_variables
  is_active <- seq_along(known) <= length(request$categories)
  list(everyone = everyone, x = droplevels(everyone[seq_len(n), ]),
       extra = everyone[-seq_len(n), ], n = n,
       weights = unlist(request$weights), active = codes[is_active], excluded = codes[!is_active],
       missing = codes[vapply(known, function(each) is.null(each[[2]]), TRUE)],
       groups = frame(lapply(seq_along(placed), function(k)
         coded(placed[[k]]$answers, placed[[k]]$categories, sprintf("s%04d", k))), "s"),
       numbers = frame(lapply(request$supplementary_numbers, function(each) unlist(each$values)), "x"))
}
with_na <- function(x, codes) droplevels(replace(x, sapply(x, `%in%`, codes), NA))
# Supplementary individuals have no value in `more`. They get its last one, which nothing reads.
beside <- function(x, more) if (length(more)) cbind(x, more[pmin(seq_len(nrow(x)), nrow(more)), , drop = FALSE]) else x
# With the levels of the active individuals, and any that they lack.
new_individuals <- function(s) data.frame(Map(function(new, old)
  factor(new, union(levels(old), as.character(new))), s$extra, s$x))

survey_adapters <- list(
  FactoMineR = function(s, axes) {
    # It makes a category of a missing answer by itself.
    gaps <- setdiff(s$missing, s$excluded)
    x <- beside(beside(with_na(s$everyone, gaps), s$groups), s$numbers)
    fit <- FactoMineR::MCA(x, ncp = axes, graph = FALSE, row.w = s$weights, excl = or(s$excluded, NULL),
                           ind.sup = or(s$n + seq_len(nrow(s$extra)), NULL),
                           quali.sup = or(which(names(x) %in% names(s$groups)), NULL),
                           quanti.sup = or(which(names(x) %in% names(s$numbers)), NULL))
    labels <- ifelse(s$active %in% gaps, sub("c[0-9]+$", "NA", s$active), s$active)
    found <- rownames(as.matrix(fit$var$coord))
    sorted <- function(values) grid(values)[match(labels, sub("^v[0-9]+_", "", found)), , drop = FALSE]
    by_point <- function(values, count) matrix(unlist(values), count)
    list(eigenvalues = listed(fit$eig[, 1]), inertia_shares = listed(fit$eig[, 2] / 100),
         rows = list(principal = grid(fit$ind$coord), contributions = grid(fit$ind$contrib) / 100,
                     cos2 = grid(fit$ind$cos2)),
         columns = list(principal = sorted(fit$var$coord), contributions = sorted(fit$var$contrib) / 100,
                        cos2 = sorted(fit$var$cos2), test_values = sorted(fit$var$v.test)),
         variables = list(eta2 = grid(fit$var$eta2)),
         supplementary_rows = if (nrow(s$extra)) lapply(
           list(principal = fit$ind.sup$coord, cos2 = fit$ind.sup$cos2), by_point, nrow(s$extra)),
         supplementary_columns = if (length(s$groups)) list(
           principal = grid(fit$quali.sup$coord), cos2 = grid(fit$quali.sup$cos2),
           test_values = grid(fit$quali.sup$v.test)),
         supplementary_variables = if (length(s$groups)) list(eta2 = grid(fit$quali.sup$eta2)),
         supplementary_numbers = if (length(s$numbers)) list(correlations = grid(fit$quanti.sup$coord)))
  },
  ca = function(s, axes) {
    if (length(s$weights)) return(list(unsupported = "it has no weights"))
    kept <- if (length(s$excluded)) match(s$active, unlist(lapply(s$x, levels))) else NA
    # `supcol` may name any columns. Here they come first, as in many a questionnaire.
    # They are not tried beside `subsetcat`, so such a case is unsupported.
    groups <- if (length(s$excluded)) list() else s$groups
    x <- if (length(groups)) cbind(groups, s$x) else s$x
    fit <- ca::mjca(s$x, nd = axes, lambda = "indicator", subsetcat = kept)
    burt <- ca::mjca(x, nd = axes, lambda = "Burt", subsetcat = kept, supcol = or(seq_along(groups), NA))
    adjusted <- ca::mjca(s$x, nd = axes, subsetcat = kept)
    extra <- seq_len(sum(vapply(groups, nlevels, 0)))
    active <- length(extra) + seq_along(s$active)
    list(eigenvalues = listed(fit$sv^2), inertia_shares = listed(fit$inertia.e), total_inertia = fit$inertia.t,
         rows = list(principal = grid(fit$rowpcoord), standard = grid(fit$rowcoord),
                     contributions = grid(fit$rowctr), cos2 = grid(fit$rowcor)),
         columns = list(principal = grid(fit$colpcoord), standard = grid(fit$colcoord),
                        contributions = grid(fit$colctr), cos2 = grid(fit$colcor)),
         supplementary_columns = if (length(extra))
           list(standard = grid(burt$colcoord)[extra, , drop = FALSE]),
         burt = list(eigenvalues = listed(burt$sv^2), inertia_shares = listed(burt$inertia.e),
                     principal = grid(burt$colpcoord)[active, , drop = FALSE]),
         # Its adjusted coordinates come from another matrix, and so have signs of their own.
         adjusted = list(eigenvalues = listed(adjusted$sv^2), total_inertia = adjusted$inertia.t,
                         greenacre_shares = listed(adjusted$inertia.e)))
  },
  ade4 = function(s, axes) {
    if (!all(s$excluded %in% s$missing))
      return(list(unsupported = "it excludes no category but the missing answers"))
    x <- with_na(s$x, s$excluded)
    # `suprow` evaluates the call again, so the call must hold the data and not their name.
    fit <- do.call(ade4::dudi.acm, list(df = x, row.w = or(s$weights, rep(1, s$n)), scannf = FALSE, nf = axes))
    list(eigenvalues = listed(fit$eig),
         rows = list(masses = listed(fit$lw), principal = grid(fit$li), standard = grid(fit$l1)),
         columns = list(masses = listed(fit$cw), principal = grid(fit$co), standard = grid(fit$c1)),
         # With missing answers, `cr` is over those who answered, which is another quantity.
         variables = if (!anyNA(x)) list(eta2 = grid(fit$cr)),
         supplementary_rows = if (nrow(s$extra) && !anyNA(x))
           list(principal = grid(ade4::suprow(fit, s$extra)$lisup)))
  },
  MASS = function(s, axes) {
    if (length(s$weights) || length(s$excluded))
      return(list(unsupported = "it has no weights, and no specific analysis"))
    fit <- MASS::mca(s$x, nf = axes)
    unit <- fit$p * sqrt(s$n)  # by which it divides all its coordinates
    list(eigenvalues = listed(fit$d^2),
         rows = list(principal = grid(fit$rs) * unit), columns = list(standard = grid(fit$cs) * unit),
         supplementary_rows = if (nrow(s$extra))
           list(principal = grid(predict(fit, new_individuals(s), type = "row")) * unit),
         supplementary_columns = if (length(s$groups))
           list(standard = grid(predict(fit, s$groups, type = "factor")) * unit))
  }
)
