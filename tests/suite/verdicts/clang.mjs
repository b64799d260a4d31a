// Runs clang for the tests, with the page's own script. Each line of stdin is an invocation, and each line of stdout is its outcome.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const read = (name) => readFileSync(join(process.argv[2], name));
const script = `${read("bundle.js")}\n${readFileSync("src/cli/runnable/page/workers/clang.js")}`;
const { startClang } = await import(`data:text/javascript,${encodeURIComponent(script)}`);
const names = ["llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm"];
const runClang = await startClang(Object.fromEntries(names.map((name) => [name, new WebAssembly.Module(read(name))])));

function run(invocation) {
  try {
    return runClang(invocation);
  } catch (error) {
    return { output: null, log: `clang crashed: ${error}` };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(run(JSON.parse(line))));
}
