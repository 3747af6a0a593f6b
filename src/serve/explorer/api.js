// The server's routes, and the parts of their answers that the page uses.

/**
 * @typedef {{name: string, kind: string, layer: string | null, detail: string, path: string[]}} GraphNode
 * @typedef {{from: number, to: number, kind: string, implied: boolean}} GraphEdge
 * @typedef {{nodes: GraphNode[], edges: GraphEdge[]}} Graph
 * @typedef {Record<string, string[]>} Grants
 * @typedef {{layer: string, name: string, version: string | null, automatic: boolean, system: boolean,
 *   loader: string, location: string, patches: string[], reason: string, requires: string[],
 *   missing?: string[], layers_of_others?: Record<string, string>,
 *   packages: string[], reads: string[], exports: Grants, opens: Grants}} Module
 * @typedef {{loader: string, version: string, reason: string | null, imports: Record<string, string>,
 *   requires: string[]}} Bundle
 * @typedef {{bundles?: Bundle[], runtime: {version: string, release: number}, boots: boolean, modules: Module[],
 *   errors: {exception: string | null, message: string}[], layers: {name: string, parents: string[]}[],
 *   loaders: {name: string, kind: string, parent: string | null}[]}} Resolution
 * @typedef {{code: string, severity: string, subject: string, message: string, notes: string[], fix: string,
 *   origin: {input: string, line: number | null, text: string} | null, caused_by: string | null,
 *   libraries: string[], add_args?: string[], from?: string | null, chain?: string[]}} Finding
 * @typedef {{module: string, path: string, replaces: string[], adds: string[], ignored: string[]}} Patch
 * @typedef {{starts: boolean, findings: Finding[], patches?: Patch[],
 *   fixed_args: string[] | null, fixed_masked_args?: string[],
 *   fixed_options: {add?: string[], remove?: string[]}[] | null}} Report
 * @typedef {{findings: {added: Finding[], removed: Finding[]},
 *   modules: {added: string[], removed: string[], changed: {name: string}[]},
 *   classes: {name: string, before: {location: string} | null, after: {location: string} | null}[],
 *   libraries: {before: {file: string} | null, after: {file: string} | null}[]}} Diff
 * @typedef {{loader: string, asks: string | null, found: boolean, text: string}} Step
 * @typedef {{error?: string | null, message?: string | null, reason?: string, loader: string | null,
 *   module: string | null, location: string | null, entry: string | null, steps?: Step[],
 *   other_copies?: {fate: string, text: string}[]}} Row
 * @typedef {{generation: number, cwd: string, line: string, refused_report: Report | null,
 *   refused: {changed: string[], error: string} | null}} Launch
 */

/** @type {Map<string, Promise<unknown>>} */
const answers = new Map();

/**
 * @param {string} route
 * @param {RequestInit} [options]
 */
async function request(route, options) {
  const response = await fetch(`api/${route}`, options);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/**
 * Asks once in a generation, unless that fails.
 * @template T
 * @param {string} route
 * @returns {Promise<T>}
 */
function remembered(route) {
  const answer = answers.get(route) ?? request(route);
  answers.set(route, answer);
  answer.catch(() => answers.delete(route));
  return /** @type {Promise<T>} */ (answer);
}

export const forget = () => answers.clear();
/** @type {() => Promise<Launch>} */
export const launch = () => remembered("launch");
/** @type {() => Promise<Resolution>} */
export const resolution = () => remembered("resolve");
/** @type {(command: "check" | "link") => Promise<Report>} */
export const report = (command) => remembered(command);
/** @type {(of: "modules" | "loaders" | "libraries", jdk?: string) => Promise<Graph>} */
export const graph = (of, jdk = "folded") => remembered(`graph?${new URLSearchParams({ of, jdk })}`);
/** @type {(typed: string, kind: string) => Promise<string[]>} */
export const names = (q, kind) => request(`names?${new URLSearchParams({ q, kind })}`);
/** @type {(name: string, loader: string, kind: string) => Promise<Row[]>} */
export const which = (name, loader, kind) =>
  request(`which?${new URLSearchParams({ name, loader, kind, steps: "true" })}`);
/** @type {(line: string) => Promise<Report & {diff: Diff, other_java?: string}>} */
export const trial = (line) =>
  request("try", { method: "POST", body: JSON.stringify({ line, compare: true }) });
