// A complete adapter in JavaScript: refca check --command "node examples/adapter.js"
// It is tested on Node.js 26.
const sum = (xs) => xs.reduce((a, b) => a + b, 0);
const transpose = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));

function dot(xs, ys) {
  let total = 0;
  for (let i = 0; i < xs.length; i++) total += xs[i] * ys[i];
  return total;
}

// Jacobi's SVD: turn pairs of columns until all are orthogonal. They are then σu, and `right` is v.
function svd(left) {
  const right = left.map((_, j) => Float64Array.from(left, (_, k) => +(j === k)));
  left = left.map((u) => Float64Array.from(u));
  for (let sweep = 0; sweep < 15; sweep++)
    for (let j = 0; j < left.length; j++)
      for (let k = 0; k < j; k++) {
        const [a, b] = [left[k], left[j]];
        const angle = Math.atan2(2 * dot(a, b), dot(a, a) - dot(b, b)) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        for (const [x, y] of [[a, b], [right[k], right[j]]])
          for (let i = 0; i < x.length; i++) {
            const xi = x[i];
            x[i] = cos * xi + sin * y[i];
            y[i] = cos * y[i] - sin * xi;
          }
      }
  return left.map((u, k) => ({ u, v: right[k], value: dot(u, u) })).sort((x, y) => y.value - x.value);
}

function analyse(table, count) {
  if (table.length < table[0].length) { // The SVD is quicker on fewer columns.
    const { rows, columns, ...rest } = analyse(transpose(table), count);
    return { ...rest, rows: columns, columns: rows };
  }
  const [r, c] = [table.map(sum), transpose(table).map(sum)];
  if (table.flat().some((x) => x < 0) || [...r, ...c].includes(0))
    return { error: "a negative entry, or an empty row or column" };
  const total = sum(r);
  const residuals = c.map((cj, j) => r.map((ri, i) => (table[i][j] - (ri * cj) / total) / Math.sqrt(ri * cj)));
  const axes = svd(residuals).slice(0, count);
  return {
    eigenvalues: axes.map((axis) => axis.value),
    rows: { principal: r.map((ri, i) => axes.map((axis) => axis.u[i] / Math.sqrt(ri / total))) },
    columns: { standard: c.map((cj, j) => axes.map((axis) => axis.v[j] / Math.sqrt(cj / total))) },
  };
}

// Unlike `require` and `import`, this works in a CommonJS project and in one of "type": "module".
const readline = process.getBuiltinModule("node:readline");
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, table, axes } = JSON.parse(line);
  console.log(JSON.stringify({ id, ...analyse(table, axes) }));
});
