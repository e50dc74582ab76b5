import { type FileRenameEvent, type Uri, workspace } from "vscode";
import type { WorkspaceMiddleware } from "vscode-languageclient";
import { showFailure } from "./messages";

/**
 * VS Code moves a file on disk, but leaves the edits to its links unsaved, so
 * every other program would see them broken. This saves the files that hold
 * no other change, as VS Code does after any other refactoring.
 */
export function savingRenames(): Pick<WorkspaceMiddleware, "willRenameFiles" | "didRenameFiles"> {
  let edited: Uri[] = [];
  return {
    async willRenameFiles(event, next) {
      edited = [];
      const edit = await next(event);
      const unsaved = new Set(workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString()));
      edited = (edit?.entries() ?? []).map(([uri]) => uri).filter((uri) => !unsaved.has(uri.toString()));
      return edit;
    },
    async didRenameFiles(event, next) {
      const files = edited.splice(0).map((uri) => afterRename(uri, event));
      await next(event);
      if (workspace.getConfiguration("files").get("refactoring.autoSave")) await Promise.all(files.map(save)).catch(showFailure);
    },
  };
}

function afterRename(file: Uri, { files }: FileRenameEvent): Uri {
  const rename = files.find(({ oldUri }) => `${file.path}/`.startsWith(`${oldUri.path}/`));
  return rename ? file.with({ path: rename.newUri.path + file.path.slice(rename.oldUri.path.length) }) : file;
}

async function save(file: Uri): Promise<void> {
  const document = await workspace.openTextDocument(file);
  // It is clean if the user chose to skip the edits.
  if (document.isDirty) await document.save();
}
