import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { packageExtension } from "./vsix";

async function main(): Promise<void> {
  const { target, binary, out } = parseArgs({
    options: { target: { type: "string" }, binary: { type: "string" }, out: { type: "string", default: "vault-lsp.vsix" } },
  }).values;
  if ((target === undefined) !== (binary === undefined)) {
    throw new Error("give --target (such as linux-x64) and --binary together, or neither for a package without the program");
  }
  await packageExtension({ target, binary, out: resolve(out) });
}

main().catch((error: unknown) => {
  console.error(`cannot package the extension: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
