// Holds a program to refca's cases of simple CA, with only Node.js: node --test
// Copy this file and the folder conformance/cases into your tests, and set `folder`.
// Export analyse(request) from program.mjs, as the example does.
// C1 to C7 are clauses of refca's spec/comparison.md.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { analyse } from "./program.mjs";

const folder = join(import.meta.dirname, "../../conformance/cases");

const sum = (xs) => xs.reduce((a, b) => a + b, 0);
const dot = (xs, ys) => sum(xs.map((x, i) => x * ys[i]));
const transpose = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));

// The orthonormal vectors nearest to those given, by the Newton–Schulz iteration.
function orthonormal(vectors) {
  const size = Math.hypot(...vectors.flat());
  let q = vectors.map((v) => v.map((x) => x / size));
  for (let step = 0; step < 50; step++)
    q = q.map((v) => v.map((x, i) => 1.5 * x - sum(q.map((w) => dot(v, w) * w[i])) / 2));
  assert(q.every((v) => Math.abs(dot(v, v) - 1) < 1e-14), "the rows lack a true axis");
  return q;
}

// The coordinates that the program gives to the points of one part that are not empty (C6).
function given(result, request, part, kind) {
  const points = result[part][kind];
  const totals = ({ rows: request.table, columns: transpose(request.table) }[part] ?? request[part]).map(sum);
  if (points.length !== totals.length) return points;
  const ofEmpty = points.filter((_, i) => totals[i] === 0).flat();
  assert(!ofEmpty.some((x) => Math.abs(x) > 1e-6), `an empty point of the ${part} has a place`);
  return points.filter((_, i) => totals[i] > 0);
}

async function check({ request, refusal, expected: truth, tolerances }, context) {
  let result;
  try {
    result = await analyse(request);
  } catch (error) {
    if (refusal !== "wrong") return; // C6, C7
    throw error;
  }
  if (refusal === "required") {
    const isPlaced = (part) => request[part].length && result[part];
    const isIgnored = !request.table.flat().some((x) => x < 0) && !["supplementary_rows", "supplementary_columns"].some(isPlaced);
    assert(isIgnored, "a negative entry should be refused");
    return context.skip("the program has no supplementary points");
  }
  const tau = tolerances.eigenvalues;
  const lambdas = Array.from({ length: request.axes }, (_, k) => Number(truth.eigenvalues[k] ?? 0));
  const due = lambdas.filter((lambda) => lambda > tau).length; // smaller axes may be left out (C3)
  const isNear = (got, right, tolerance, k) => (got == null ? k >= due : Math.abs(got - right) <= tolerance);
  for (const [k, lambda] of lambdas.entries()) // C1
    assert(isNear(result.eigenvalues[k], lambda, tau, k), `eigenvalues[${k}] should be ${lambda}`);

  // Turn each group of true axes to fit the program's rows. For a lone axis, that is a sign (C2).
  const kinds = (part) => ["principal", "standard"].filter((kind) => result[part]?.[kind]);
  assert(!due || (kinds("rows").length && kinds("columns").length), "a side has no coordinates");
  const fitted = []; // for each axis: the true axes of its group, their weights, and the tolerance t
  for (const { axes, tolerance: t } of tolerances.groups) {
    const group = axes.map((axis) => axis - 1);
    const asked = group.filter((k) => k < due);
    if (!asked.length || t >= 1 || axes.at(-1) > truth.rows.standard[0].length) continue;
    const rows = given(result, request, "rows", kinds("rows")[0]);
    const overlap = (k, j) => sum(rows.map((row, i) => row[k] * truth.rows.masses[i] * truth.rows.standard[i][j]));
    const rotation = orthonormal(asked.map((k) => group.map((j) => overlap(k, j))));
    asked.forEach((k, i) => (fitted[k] = { group, weights: rotation[i], t }));
  }

  // Every part must then have those same axes, within the tolerances of C3 and C4.
  const parts = ["rows", "columns", "supplementary_rows", "supplementary_columns"].filter((part) => truth[part]);
  for (const part of parts)
    for (const kind of kinds(part)) {
      const { standard, masses, squared_distances } = truth[part];
      const isActive = part === "rows" || part === "columns";
      const points = given(result, request, part, kind);
      assert.equal(points.length, standard.length, `${part}.${kind} has other points`);
      for (const [k, lambda] of lambdas.entries()) {
        const sigma = Math.sqrt(lambda);
        const got = points.map((point) => (point?.[k] == null ? null : point[k] * (kind === "standard" ? sigma : 1)));
        const fits = (right, tolerance) => got.every((x, i) => isNear(x, right(i), tolerance(i), k));
        let isRight;
        if (fitted[k]) {
          const { group, weights, t } = fitted[k];
          const right = (i) => sigma * dot(group.map((j) => standard[i][j]), weights);
          const tolerance = (i) =>
            isActive ? (t * sigma) / Math.sqrt(masses[i]) : 2 * t * Math.sqrt(1 + Number(squared_distances[i]));
          const mean = isActive ? dot(got, masses) : 0; // a side may be off centre by up to τ/λ (C2)
          isRight = fits(right, tolerance) || (Math.abs(mean) <= tau / lambda && fits((i) => right(i) + mean, tolerance));
        } else {
          // The direction of the axis is unknown, so only its size is judged.
          const isBounded = isActive && kind === "principal";
          const bound = (i) => (sigma + Math.sqrt(lambda + tau)) / Math.sqrt(masses[i]);
          isRight = isBounded ? fits(() => 0, bound) : k >= due || !got.includes(null);
        }
        assert(isRight, `${part}.${kind} is wrong on axis ${k + 1}`);
      }
    }
  const lacking = parts.filter((part) => due && !kinds(part).length);
  if (lacking.length) context.skip(`the program has no ${lacking.join(" or ")}`);
}

const files = globSync("*/*.json", { cwd: folder, exclude: ["subset/*", "multiple/*"] });
assert(files.length, `${folder} holds no case`);
for (const file of files.sort()) {
  const stored = JSON.parse(readFileSync(join(folder, file), "utf8"));
  test(stored.id, (context) => check(stored, context));
}
