// Parses the scripts in the JSON on stdin with the parser inside Node, and prints what they import. It runs none.
// @ts-check

// @ts-expect-error: Node has no types for its own modules.
const acorn = require("internal/deps/acorn/acorn/dist/acorn");
const modules = require("node:module");

/** @typedef {{ file: string, module: string, is_optional: boolean }} Import */

/** @param {string} file @param {string} text @returns {any} */
function parse(file, text) {
  if (/\.[cm]?ts$/.test(file)) {
    if (!modules.stripTypeScriptTypes) throw new Error("it takes Node 22.18 or later to read TypeScript");
    text = modules.stripTypeScriptTypes(text);
  }
  const options = { ecmaVersion: "latest", allowHashBang: true, allowReturnOutsideFunction: true };
  try {
    return acorn.parse(text, { ...options, sourceType: "module" });
  } catch {
    return acorn.parse(text, options);
  }
}

/** @param {any} node @returns {any[]} */
function children(node) {
  return Object.values(node).flat().filter((child) => typeof child?.type === "string");
}

/** Whether a `catch` block ends the script. @param {any} node @returns {boolean} */
function givesUp(node) {
  return node.type === "ThrowStatement" || node.callee?.property?.name === "exit" || children(node).some(givesUp);
}

/** @param {any} node @param {string} file @param {boolean} is_optional @returns {Import[]} */
function imports(node, file, is_optional) {
  const module = (node.callee?.name === "require" ? node.arguments[0] : node.source)?.value;
  if (typeof module === "string") return modules.isBuiltin(module) ? [] : [{ file, module, is_optional }];
  const isTolerant = node.type === "TryStatement" && node.handler !== null && !givesUp(node.handler);
  return children(node).flatMap((child) => imports(child, file, is_optional || isTolerant));
}

/** @type {{ imports: Import[], unparsed: string[][] }} */
const answer = { imports: [], unparsed: [] };
for (const [file, text] of Object.entries(JSON.parse(require("node:fs").readFileSync(0, "utf8")))) {
  try {
    answer.imports.push(...imports(parse(file, String(text)), file, false));
  } catch (error) {
    answer.unparsed.push([file, error instanceof Error ? error.message : String(error)]);
  }
}
process.stdout.write(JSON.stringify(answer));
