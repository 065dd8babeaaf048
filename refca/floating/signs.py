"""The sign rule, which also picks the basis of a tie (D12)."""

import numpy as np

from refca.floating.decomposition import Decomposition
from refca.tables.entries import Array


def orient(found: Decomposition) -> None:
    """Point each axis at the first row that contributes over 1/(πn) to it, in place."""
    threshold = 1 / (np.pi * len(found.left))
    for tie in found.ties():
        if len(tie) > 1:
            basis = _basis(found.left[:, tie], threshold)
            found.left[:, tie] = found.left[:, tie] @ basis
            found.right[:, tie] = found.right[:, tie] @ basis
    rows = found.left[:64]  # the first rows nearly always settle it
    if not (rows**2 > threshold).any(axis=0).all():
        rows = found.left
    deciding = (rows**2 > threshold).argmax(axis=0)
    signs = np.sign(rows[deciding, range(len(found.values))])
    for vectors in found.left, found.right:
        vectors *= signs


def _basis(rows: Array, threshold: float) -> Array:
    """Gram–Schmidt on the rows, passing over those that contribute too little to what is left."""
    size = rows.shape[1]
    basis = np.zeros((size, size))
    contributions = (rows**2).sum(axis=1)
    for done in range(size):
        row = rows[np.argmax(contributions > threshold)]
        for _ in range(2):  # twice is enough
            row = row - basis[:done].T @ (basis[:done] @ row)
        basis[done] = row / np.linalg.norm(row)
        contributions -= (rows @ basis[done]) ** 2
    return basis.T
