// Names that come from text which is put in front of a worker's own.

/** For offline.js: the files that it copies, and a digest of their contents. */
declare const SITE_COPY: { digest: string; files: string[] };

// For clang.js, from the bundle.js of the package @yowasp/clang.
declare class Application {
  constructor(resources: object, start: (find: unknown, imports: unknown) => unknown, name: string);
  run(words: string[] | null, files: Record<string, string>, options: object): unknown;
}
declare class Exit extends Error {}
declare function instantiate(
  find: unknown,
  imports: unknown,
  start: (module: WebAssembly.Module, imports?: WebAssembly.Imports) => WebAssembly.Instance,
): unknown;
