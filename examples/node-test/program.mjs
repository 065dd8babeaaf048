// The program that conformance.test.mjs tests. Replace `analyse` with a call to your package.
// Its request and its result are those of refca's spec/protocol.md, and it refuses by throwing.
const sum = (xs) => xs.reduce((a, b) => a + b, 0);
const transpose = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));

function dot(xs, ys) {
  let total = 0;
  for (let i = 0; i < xs.length; i++) total += xs[i] * ys[i];
  return total;
}

// The eigenvectors of a cross-product, by Jacobi's method, with the largest eigenvalue first.
function eigen(a) {
  const vectors = a.map((row, j) => Float64Array.from(row, (_, k) => +(j === k)));
  const small = Number.EPSILON * sum(a.map((row, j) => row[j]));
  for (let isDiagonal = false; !isDiagonal; ) {
    isDiagonal = true;
    for (let j = 0; j < a.length; j++)
      for (let k = 0; k < j; k++) {
        if (!(Math.abs(a[j][k]) > small)) continue;
        isDiagonal = false;
        const angle = Math.atan((2 * a[j][k]) / (a[k][k] - a[j][j])) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        const turn = (xs, p, ys, q) => {
          const x = xs[p];
          xs[p] = cos * x + sin * ys[q];
          ys[q] = cos * ys[q] - sin * x;
        };
        for (let i = 0; i < a.length; i++) turn(vectors[k], i, vectors[j], i);
        for (let i = 0; i < a.length; i++) turn(a[k], i, a[j], i);
        for (let i = 0; i < a.length; i++) turn(a[i], k, a[i], j);
      }
  }
  return vectors.map((v, k) => ({ v, value: Math.max(a[k][k], 0) })).sort((x, y) => y.value - x.value);
}

export function analyse({ table, axes: count, supplementary_rows, supplementary_columns }) {
  if (table.length < table[0].length) {
    // Jacobi's method is far quicker with fewer columns, so exchange the two sides.
    const swap = (x) => ({ ...x, supplementary_rows: x.supplementary_columns, supplementary_columns: x.supplementary_rows });
    const result = analyse(swap({ table: transpose(table), axes: count, supplementary_rows, supplementary_columns }));
    return { ...swap(result), rows: result.columns, columns: result.rows };
  }
  const total = sum(table.map(sum));
  const [r, c] = [table, transpose(table)].map((side) => side.map((point) => sum(point) / total));
  if ([table, supplementary_rows, supplementary_columns].flat(2).some((x) => x < 0) || [...r, ...c].includes(0))
    throw new RangeError("a negative entry, or an empty row or column");
  const z = c.map((cj, j) => r.map((ri, i) => (table[i][j] / total - ri * cj) / Math.sqrt(ri * cj)));
  const axes = eigen(z.map((x) => Float64Array.from(z, (y) => dot(x, y)))).slice(0, count);
  const place = (points, masses, otherSide) =>
    points.map((point) => {
      const size = sum(point);
      return otherSide.map((axis) => dot(point.map((x, i) => x / size - masses[i]), axis));
    });
  const columnAxes = axes.map(({ v }) => v.map((x, j) => x / Math.sqrt(c[j])));
  const rows = place(table, c, columnAxes);
  const rowAxes = axes.map(({ value }, k) => rows.map((row) => row[k] / Math.sqrt(value)));
  return {
    eigenvalues: axes.map((axis) => axis.value),
    rows: { principal: rows },
    columns: { standard: c.map((_, j) => columnAxes.map((axis) => axis[j])) },
    supplementary_rows: { principal: place(supplementary_rows, c, columnAxes) },
    supplementary_columns: { principal: place(supplementary_columns, r, rowAxes) },
  };
}
