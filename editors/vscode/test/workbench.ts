import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import { basename } from "node:path";

/** How long one attempt may take, where a step can be safely repeated. */
export const attempt = { timeout: 5_000 };
const patience = { timeout: 90_000 };

/** VS Code, as a user works it. */
export class Workbench {
  readonly activeTab: Locator;
  readonly cursor: Locator;
  readonly editor: Locator;
  readonly explorer: Locator;
  readonly links: Locator;
  readonly review: Locator;
  readonly status: Locator;
  private readonly quickInput: Locator;

  constructor(readonly page: Page) {
    this.activeTab = page.locator(".editor-group-container.active .tab.active");
    this.cursor = page.locator('[id="status.editor.selection"]');
    this.editor = page.locator(".editor-group-container.active .editor-instance > .monaco-editor");
    this.explorer = page.locator(".explorer-folders-view");
    this.links = page.locator(".pane", { has: page.getByRole("heading", { name: "Links", exact: true }) });
    this.review = page.locator(".multiDiffEditor");
    this.status = page.locator('[id="vault-lsp.vault-lsp.status"]');
    this.quickInput = page.locator(".quick-input-widget");
  }

  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async open(path: string): Promise<void> {
    const name = basename(path);
    await this.quickOpen(path, name);
    await expect(this.activeTab).toContainText(name);
    await expect(this.editor).toHaveAttribute("data-uri", new RegExp(`${encodeURI(path)}$`));
  }

  /** Answers an extension's input box, once it shows. */
  async answer(title: string, text: string): Promise<void> {
    await expect(this.quickInput.locator(".quick-input-title")).toContainText(title);
    await this.quickInput.locator("input[type=text]").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async chooseFile(title: string, file: string): Promise<void> {
    await expect(this.quickInput.locator(".quick-input-title")).toContainText(title);
    const input = this.quickInput.locator("input[type=text]");
    // The dialog fills in its first folder, and follows what is typed, in its own time.
    await expect(input).toHaveValue(/\/$/);
    await input.fill(file);
    await expect(this.quickInput.locator(".monaco-list-row.focused")).toContainText(basename(file));
    await this.page.keyboard.press("Enter");
  }

  async pick(text: string): Promise<void> {
    await this.quickInput.locator(".monaco-list-row", { hasText: text }).first().click();
  }

  async placeCursor(line: number, column: number): Promise<void> {
    await expect(async () => {
      await this.showQuickOpen(`:${line}:${column}`);
      await this.quickInput.locator(".label-name", { hasText: `line ${line}` }).click(attempt);
      await expect(this.cursor).toHaveText(`Ln ${line}, Col ${column}`, attempt);
    }).toPass(patience);
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  async dialog(text: string, button: string): Promise<void> {
    await this.page.locator(".monaco-dialog-box", { hasText: text }).getByRole("button", { name: button, exact: true }).click();
  }

  webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  async tidy(): Promise<void> {
    await this.command("View: Close All Editors");
    await expect(this.page.locator(".tab")).toHaveCount(0);
    await this.command("Notifications: Clear All Notifications");
  }

  /** An editor that finishes opening takes the focus and so closes the box, hence the retry. */
  private async quickOpen(query: string, label: string): Promise<void> {
    await expect(async () => {
      await this.showQuickOpen(query);
      await this.quickInput.locator(".label-name").getByText(label, { exact: true }).first().click(attempt);
    }).toPass(patience);
  }

  private async showQuickOpen(query: string): Promise<void> {
    if (await this.quickInput.isVisible()) await this.page.keyboard.press("Escape");
    await this.page.locator(".command-center-center").click(attempt);
    await this.quickInput.locator("input[type=text]").fill(query, attempt);
  }
}
