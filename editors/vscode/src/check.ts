import { commands } from "vscode";
import { inform } from "./messages";
import type { Server } from "./server";
import { describeStatus, problemsIn } from "./status";
import type { Vault } from "./vaults";

/** Has the server publish every file's problems, so that the list shrinks as they are fixed. */
export async function checkVault(vault: Vault): Promise<void> {
  await vault.server.override({ "diagnostics.scope": "vault" });
  await commands.executeCommand("setContext", "vault-lsp.checking", true);
  const status = await vault.work("Checking the vault", "vault.status");
  if (problemsIn(status) + status.counts.information > 0) await commands.executeCommand("workbench.action.problems.focus");
  inform(describeStatus(vault.name, status));
}

export async function endCheck(server: Server): Promise<void> {
  await server.override({});
  await commands.executeCommand("setContext", "vault-lsp.checking", false);
}
