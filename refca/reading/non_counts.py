"""Columns that cannot be counts like the others, judged by their values and not by their names."""

import numpy as np

from refca.reading.sums import CHANCE
from refca.tables.entries import Array
from refca.tables.table import Table


def non_counts(table: Table, rows: Array, columns: Array) -> dict[int, str]:
    """What each masked column holds in place of counts, by position. Looks at 1,000 rows."""
    table = table.take(np.flatnonzero(rows)[:1000], np.flatnonzero(columns)).dense()
    cells, (n, p) = np.minimum(table.entries, 10**15).astype(float), table.shape  # no overflow
    low, high, fractions = cells.min(0, initial=np.inf), cells.max(0, initial=0), cells % 1
    is_whole = ~fractions.any(axis=0)
    is_code = is_whole & (low >= 1000) & (high < 10 ** np.ceil(np.log10(low + 1)))  # of one length
    is_serial = (np.diff(np.sort(cells, axis=0) if n > 10 else cells, axis=0) == 1).all(axis=0)
    counts = cells[:, is_whole & ~is_code & ~is_serial]
    if n < 3 or counts.shape[1] < max(2, p / 3) or not counts.any():
        return {}
    # Counts follow the sizes of the rows, give or take Poisson noise. Years and codes do not.
    sizes, means = counts.sum(axis=1, keepdims=True), cells.mean(axis=0)
    scale = sizes.mean() / (means + 1e-9)
    noise, spread = sizes.mean() * (1 + scale), sizes.var() + (cells * scale).var(axis=0)
    misfit = (sizes - cells * scale).var(axis=0)  # equals the spread if they are uncorrelated
    strays = (misfit > np.maximum(4 * noise, 0.7 * spread)) | (cells.var(axis=0) < means / 500)
    lead = low / counts.mean(axis=0).max()
    # Weighted counts are whole by chance, the less often the finer their fractions are.
    whole_bits = -np.log2(fractions.min(initial=1, where=fractions > 0)) * (counts > 0).sum()
    kinds = {
        "": abs(cells - sizes * means / sizes.mean()).max(axis=0) < 0.75,  # proportional: counts
        "years": is_code & (low >= 1500) & (high <= 2050) & ((lead > 10) | (strays & (n > 5))),
        "serial numbers": is_serial & (n >= 4 + np.log10(p)),
        "codes": is_code & (lead > 100) & strays & (n > 4),
        "measurements or percentages": ((fractions > 0).mean(0) >= 0.5) & (whole_bits > CHANCE + p),
    }
    found = zip(np.flatnonzero(columns), np.select([*kinds.values()], [*kinds], ""), strict=True)
    return {int(j): kind for j, kind in found if kind}
