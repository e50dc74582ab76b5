import { window } from "vscode";
import { activeFile, locate, type Vault } from "./vaults";

export async function openDailyNote(vault: Vault, date?: string): Promise<void> {
  const { path } = await vault.work("Opening the daily note", "vault.dailyNote", { date });
  await vault.open(path, { preview: false });
}

export async function openDailyNoteFor(vault: Vault): Promise<void> {
  const date = await window.showInputBox({ title: "Daily note", placeHolder: "YYYY-MM-DD, tomorrow, last friday, in 3 days" });
  if (date !== undefined) await openDailyNote(vault, date);
}

export async function newNote(vault: Vault): Promise<void> {
  const source = await locate(vault.server, activeFile());
  const { templates } = await vault.run("vault.listTemplates");
  const empty = { label: "Empty note", template: undefined };
  const items = [...templates.map(({ name, path }) => ({ label: name, description: path, template: path })), empty];
  const chosen = templates.length > 0 ? await window.showQuickPick(items, { title: "Template" }) : empty;
  if (!chosen) return;
  const title = await window.showInputBox({
    title: "New note",
    prompt: "Its name, or its path from the vault's root",
    validateInput: (name) => (name.trim() ? undefined : "Type a name."),
  });
  if (title === undefined) return;
  const { path } = await vault.work("Creating the note", "vault.newNote", { title, template: chosen.template, sourcePath: source?.path });
  await vault.open(path, { preview: false });
}
