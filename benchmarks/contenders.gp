\\ PARI's qfjacobi, as in contenders.py. K is the table.
default(realprecision, 50);
solve_ca(K) = {
  my([n, p] = matsize(K), F = K * 1.0 / vecsum(K * vectorv(p, j, 1)));
  my(r = apply(sqrt, F * vectorv(p, j, 1)), c = apply(sqrt, vector(n, i, 1) * F));
  my(Z = matrix(n, p, i, j, F[i, j] / (r[i] * c[j]) - r[i] * c[j]));
  my([L, V] = qfjacobi(Z~ * Z), U = Z * V, S = apply(x -> sqrt(abs(x)), L));
  [L, matrix(n, p, i, k, U[i, k] / r[i]), matrix(p, p, j, k, V[j, k] * S[k] / c[j])];
}
best = oo;
for (run = 1, 3, start = getwalltime(); A = solve_ca(K); best = min(best, getwalltime() - start));
p = #A[1];
shown = concat([[A[1][p], A[1][p - 1]], A[2][, p]~, A[2][, p - 1]~, A[3][, p]~, A[3][, p - 1]~]);
print([max(best, 1) / 1000.0, "none", apply(x -> strprintf("%.55f", x), shown)]);
