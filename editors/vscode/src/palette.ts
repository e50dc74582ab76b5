import { commands, Disposable, Uri } from "vscode";
import { checkVault, endCheck } from "./check";
import { showGraph, showLocalGraph } from "./graph";
import { checkpoint, recover, undo } from "./history";
import { showFailure } from "./messages";
import { newNote, openDailyNote, openDailyNoteFor } from "./notes";
import { showReferences } from "./positions";
import { Reviewer } from "./reviewer";
import type { Server } from "./server";
import { applyBundle, move } from "./transactions";
import { chooseVault, type Vault } from "./vaults";

/** Registers the extension's own commands. The language client registers the server's, named vault.*. */
export function registerCommands(server: Server): Disposable {
  const reviewer = new Reviewer();
  const inVault = (run: (vault: Vault) => Promise<void>) => async () => {
    const vault = await chooseVault(server);
    if (vault) await run(vault);
  };
  const table: Record<string, (argument: unknown) => PromiseLike<void> | void> = {
    move: (file) => move(server, reviewer, file instanceof Uri ? file : undefined),
    dailyNote: inVault(openDailyNote),
    dailyNoteFor: inVault(openDailyNoteFor),
    newNote: inVault(newNote),
    check: inVault(checkVault),
    endCheck: () => endCheck(server),
    applyBundle: inVault((vault) => applyBundle(reviewer, vault)),
    history: inVault((vault) => undo(reviewer, vault)),
    checkpoint: inVault(checkpoint),
    recover: inVault(recover),
    showLinks: () => commands.executeCommand("vault-lsp.links.focus"),
    graph: inVault(showGraph),
    localGraph: () => showLocalGraph(server),
    applyReview: () => reviewer.answer(true),
    discardReview: () => reviewer.answer(false),
    restart: () => server.restart(),
    showLog: () => server.log.show(),
  };
  const registered = Object.entries(table).map(([name, run]) =>
    commands.registerCommand(`vault-lsp.${name}`, async (argument: unknown) => {
      try {
        await run(argument);
      } catch (error) {
        showFailure(error);
      }
    }),
  );
  return Disposable.from(reviewer, commands.registerCommand("vault-lsp.showReferences", showReferences), ...registered);
}
