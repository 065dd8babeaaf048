# The R packages, as in contenders.py.
arguments <- commandArgs(trailingOnly = TRUE)
x <- as.matrix(read.csv(file.path(arguments[2], "table.csv"), header = FALSE))
rownames(x) <- paste0("r", seq_len(nrow(x)))
k <- min(dim(x)) - 1
scaled <- function(values, u, v) list(values, t(t(u) * sqrt(values)), t(t(v) * sqrt(values)))
contender <- list(
  ca = function() with(ca::ca(x), scaled(sv^2, rowcoord, colcoord)),
  ade4 = function() with(ade4::dudi.coa(as.data.frame(x), scannf = FALSE, nf = k), list(eig, li, co)),
  vegan = function() with(vegan::cca(x)$CA, scaled(eig, u, v)),
  MASS = function() with(MASS::corresp(x, nf = k), scaled(cor^2, rscore, cscore)),
  FactoMineR = function() {
    with(FactoMineR::CA(x, ncp = k, graph = FALSE), list(eig[, 1], row$coord, col$coord))
  }
)[[arguments[1]]]
invisible(suppressMessages(loadNamespace(arguments[1])))
times <- c()
while (sum(times) < 2.5) times <- c(times, system.time(answer <- contender())[["elapsed"]])
shown <- c(answer[[1]][1:2], unlist(answer[[2]][, 1:2]), unlist(answer[[3]][, 1:2]))
blas <- basename(extSoftVersion()[["BLAS"]])
cat(jsonlite::toJSON(list(min(times), blas, sprintf("%.17g", shown)), auto_unbox = TRUE))
