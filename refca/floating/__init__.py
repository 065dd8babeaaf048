"""The float back-end: correspondence analysis in float64, by the singular value decomposition.

Read it in this order.

1. `formulas`: the definitions of the spec, D1 to D14. `survey_formulas` has M3 to M6.
2. `kernels` and `supplementary`: those of them that need a quicker or a steadier form.
3. `residuals`: the matrix to decompose, formed so that nothing cancels. `sparse` has the same for a
   table that is too large to be made dense, and `indicator` for the answers to a survey.
4. `route`: which solver a table gets, and `decomposition`, which is what they all return.
5. `jacobi`: the one-sided Jacobi SVD of Drmač and Veselić, which is LAPACK's dgejsv.
6. `cross_product`: the eigenvectors of ZᵀZ by LAPACK, or its first ones by `lanczos`, which is
   ARPACK's implicitly restarted method (Lehoucq, Sorensen and Yang). `deflation` repeats that on a
   sparse table until no axis is missed.
7. `signs`: the sign rule, D12.
8. `solution`: all of this joined, for a result to read.

It shares no code that computes with the exact back-end, so that each is a witness to the other.
"""
