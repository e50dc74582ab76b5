import { Disposable, type Event, type Uri, workspace } from "vscode";
import type { Server } from "./server";

/** Git, Obsidian and the server's own journal write to these all the time. */
function isHousekeeping(file: Uri): boolean {
  return /(^|\/)\.(git|obsidian|vault-meta)(\/|$)/.test(workspace.asRelativePath(file, false));
}

/** Fires whenever the server might now answer differently. */
export function vaultChanges(server: Server): Event<void> {
  return (listener) => {
    const onFile = (file: Uri) => {
      if (file.scheme === "file" && !isHousekeeping(file)) listener();
    };
    const watcher = workspace.createFileSystemWatcher("**/*");
    return Disposable.from(
      watcher,
      watcher.onDidCreate(onFile),
      watcher.onDidChange(onFile),
      watcher.onDidDelete(onFile),
      workspace.onDidChangeTextDocument(({ document }) => onFile(document.uri)),
      workspace.onDidChangeWorkspaceFolders(() => void listener()),
      workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("vault-lsp")) listener();
      }),
      server.onDidChange(listener),
    );
  };
}
