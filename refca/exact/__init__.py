"""The exact back-end: fractions where a value is rational, and proven digits where it is not.

Read it in this order.

1. `formulas`: the definitions of the spec, D1 to D14, on the numbers of `arithmetic`.
   `survey_formulas` has M3 to M6.
2. `kernels`: those of them that need a quicker form, on `whole_points`.
3. `axes`: how the axes are found. It joins the next six.
4. `cross_product`: the symmetric matrix whose eigenvalues are the λ.
5. `algebra`: the rank, and whether any λ is rational or repeated, from the matrix modulo a few
   primes (Musser's test of irreducibility), or else from its `polynomial`.
6. `refining`: a guess from LAPACK, made longer digit by digit by Newton's method, as in Dongarra,
   Moler and Wilkinson (1983). Nothing in it is trusted.
7. `enclosing`: the proof, by residuals and gaps (Davis and Kahan, 1970; Courant and Fischer).
8. `subspaces`: exact axes for a rational λ, and the proof that a coordinate is 0.
9. `signs`: the sign rule, D12.
10. `solution`: it raises the precision until `proven` finds the intervals narrow enough, within
    the limit of `cost`.

Intervals are those of Arb (Johansson, 2017), in FLINT. Nothing that computes is shared with the
float back-end, so that each is a witness to the other.
"""
