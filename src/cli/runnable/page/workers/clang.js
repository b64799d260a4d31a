// Runs clang. This text goes after that of its package's bundle.js, whose own entry point would
// fetch its files and take its output slowly. So it uses that script's inner parts.

/**
 * Gives a function from an invocation to its outcome, as src/ir/clang.rs has them.
 * The function throws if clang itself fails.
 * @param {Record<string, WebAssembly.Module>} wasmModules By their file names.
 */
export async function startClang(wasmModules) {
  const STDERR = 2;
  const MOST_LOG_CHARACTERS = 1 << 20;
  /** What the present run has written. Clang writes only one file. */
  let output = "";
  let log = "";

  /**
   * Clang writes a few bytes at a time, and the package would copy the whole file for each.
   * @param {WebAssembly.Module} module
   * @param {WebAssembly.Imports} [imports]
   */
  const withDirectWrites = (module, imports) => {
    const decoder = new TextDecoder();
    /** @type {(descriptor: number, pieces: number, count: number, totalAt: number) => number} */
    const write = (descriptor, pieces, count, totalAt) => {
      const { buffer } = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
      const addressesAndLengths = new Uint32Array(buffer, pieces >>> 0, 2 * count);
      let total = 0;
      for (let piece = 0; piece < count; piece++) {
        const [address, length] = addressesAndLengths.subarray(2 * piece);
        const bytes = new Uint8Array(buffer, address, length);
        const text = decoder.decode(bytes, { stream: true });
        if (descriptor !== STDERR) output += text;
        else if (log.length < MOST_LOG_CHARACTERS) log += text;
        total += bytes.length;
      }
      new DataView(buffer).setUint32(totalAt >>> 0, total, true);
      return 0;
    };
    if (imports?.wasi_snapshot_preview1) imports.wasi_snapshot_preview1.fd_write = write;
    const instance = new WebAssembly.Instance(module, imports);
    return instance;
  };

  const llvm = new Application(
    { modules: () => wasmModules, filesystem: () => ({}) },
    (find, imports) => instantiate(find, imports, withDirectWrites),
    "llvm",
  );
  await llvm.run(null, {}, { fetchProgress() {} });

  return (/** @type {{arguments: string[], files: Record<string, string>}} */ invocation) => {
    output = log = "";
    try {
      llvm.run(invocation.arguments, invocation.files, { synchronously: true });
      return { output, log };
    } catch (error) {
      if (error instanceof Exit) return { output: null, log };
      throw error;
    }
  };
}
