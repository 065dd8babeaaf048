"""The exact back-end: fractions where a value is rational, and proven digits where it is not.

Read it in this order.

1. `formulas`: each quantity of the spec, on the numbers of `arithmetic` and on the table in
   `whole_points`. `survey_formulas` has those of a survey.
2. `axes`: how the axes are found. It joins the next six modules.
3. `cross_product`: the symmetric matrix whose eigenvalues are the λ.
4. `algebra`: the rank, and whether any λ is rational or repeated, from the matrix modulo a few
   primes (Musser's test of irreducibility), or else from its `polynomial`.
5. `refining`: a guess from LAPACK, made longer digit by digit by Newton's method, as in Dongarra,
   Moler and Wilkinson (1983). Nothing in it is trusted.
6. `enclosing`: the proof, by residuals and gaps (Davis and Kahan, 1970; Courant and Fischer).
7. `subspaces`: exact axes for a rational λ, and the proof that a coordinate is 0.
8. `signs`: the sign rule, D12.
9. `solution`: raises the precision until `proven` finds the intervals narrow enough, within the
   limit of `cost`.

Intervals are those of Arb (Johansson, 2017), in FLINT. Nothing that computes is shared with the
float back-end, so that each is a witness to the other.
"""
