// Runs clang for the tests, as a page does. Each line of stdin is an invocation, and each line of stdout is its outcome.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const read = (name) => readFileSync(join(process.argv[2], name));
const script = `${read("bundle.js")}\nexport { Application, instantiate };`;
const { Application, Exit, instantiate } = await import(`data:text/javascript,${encodeURIComponent(script)}`);
const names = ["llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm"];
const modules = Object.fromEntries(names.map((name) => [name, new WebAssembly.Module(read(name))]));

const STDERR = 2;
/** What clang has written. It writes only one file. */
let written;

// clang writes a few bytes at a time, and the package's own way of taking them costs more than compiling.
function withDirectWrites(module, imports) {
  const decoder = new TextDecoder();
  const write = (descriptor, pieces, count, totalAt) => {
    const memory = new DataView(instance.exports.memory.buffer);
    let total = 0;
    for (let piece = pieces; piece < pieces + 8 * count; piece += 8) {
      const bytes = new Uint8Array(memory.buffer, memory.getUint32(piece, true), memory.getUint32(piece + 4, true));
      written[descriptor === STDERR ? "log" : "output"] += decoder.decode(bytes, { stream: true });
      total += bytes.length;
    }
    memory.setUint32(totalAt, total, true);
    return 0;
  };
  if (imports?.wasi_snapshot_preview1) imports.wasi_snapshot_preview1.fd_write = write;
  const instance = new WebAssembly.Instance(module, imports);
  return instance;
}

const resources = { modules: () => modules, filesystem: () => ({}) };
const llvm = new Application(resources, (find, imports) => instantiate(find, imports, withDirectWrites), "llvm");
await llvm.run(null, {}, { fetchProgress() {} });

function run(invocation) {
  written = { output: "", log: "" };
  try {
    llvm.run(invocation.arguments, invocation.files, { synchronously: true });
    return written;
  } catch (error) {
    return { output: null, log: error instanceof Exit ? written.log : `clang crashed: ${error}` };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(run(JSON.parse(line))));
}
