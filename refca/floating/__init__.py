"""The float back-end: correspondence analysis in float64, by the singular value decomposition.

Read it in this order.

1. `formulas`: each quantity of the spec. `survey_formulas` has those of a survey.
2. `residuals`: the matrix to decompose, formed so that nothing cancels. `sparse` forms it for a
   table that is too large to be made dense, and `indicator` for the answers to a survey.
3. `route`: which solver a table gets. All return a `decomposition`. The first is the one-sided
   Jacobi SVD of Drmač and Veselić, which is LAPACK's dgejsv.
4. `cross_product`: the eigenvectors of ZᵀZ by LAPACK, or the first of them by `lanczos`, which is
   ARPACK's implicitly restarted method (Lehoucq, Sorensen and Yang). `deflation` repeats that on a
   sparse table until no axis is missed.
5. `signs`: the sign rule, D12.
6. `solution`: what a result reads.

Nothing that computes is shared with the exact back-end, so that each is a witness to the other.
"""
