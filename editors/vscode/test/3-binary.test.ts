import { expect } from "@playwright/test";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { builtBinary, test } from "./fixtures";

test("a missing program is reported with how to get it, and a path mends it", async ({ code, codeServer }, info) => {
  const installed = (await readdir(codeServer.extensions)).find((name) => name.startsWith("vault-lsp."));
  await rm(join(codeServer.extensions, installed ?? "", "bin", "vault-lsp"));
  await code.command("Vault: Restart Server");
  const message = code.notification('The program "vault-lsp" was not found');
  await expect(message).toContainText("install the .vsix for");
  await expect(message).toContainText("go install ./cmd/vault-lsp");
  await expect(code.status).toHaveText("Vault: stopped");
  await code.page.screenshot({ path: info.outputPath("missing.png") });

  await codeServer.setMachineSettings({ "vault-lsp.server.path": "/no/such/program" });
  await expect(code.notification('"/no/such/program", named by vault-lsp.server.path, was not found')).toBeVisible();
  await codeServer.setMachineSettings({ "vault-lsp.server.path": builtBinary() });
  await expect(code.status).toContainText("problem");
});
