// @ts-check
// Prints the words of each argument. Run it in a folder that holds segmenter.wasm and Go's wasm_exec.js.

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";

/**
 * What wasm_exec.js and the program put among the globals.
 * @typedef {object} Globals
 * @property {new () => {importObject: WebAssembly.Imports, run(instance: WebAssembly.Instance): Promise<void>}} Go
 * @property {(text: string) => string[]} kaisekiWords
 */
const globals = /** @type {Globals} */ (/** @type {unknown} */ (globalThis));

await import(pathToFileURL("wasm_exec.js").href);
const go = new globals.Go();
const program = await WebAssembly.compile(new Uint8Array(await readFile("segmenter.wasm")));
void go.run(await WebAssembly.instantiate(program, go.importObject));

for (const text of process.argv.slice(2)) {
  console.log(globals.kaisekiWords(text).join(" "));
}
