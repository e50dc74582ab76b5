import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import { Host, pottery, type Json, type Proposal } from "./host.js";

const text = '{"note": "not for agents"}\n';
const sha256 = createHash("sha256").update(text).digest("hex");

function copying(file: string): Json {
  return {
    schema: "vault-lsp.transaction.v1", operation_id: "copy", operation_type: "edit", expected_hashes: { "Copy.md": null },
    writes: [{ path: "Copy.md", mode: "create", content_file: file, sha256 }],
  };
}

test("nothing outside the vault, and no dot-path, is read", async (t) => {
  const bundle = JSON.stringify(copying("../vault/Visible.md"));
  const host = await Host.start(t, {
    ...pottery, "Visible.md": text, "../Outside.md": text, ".private/Note.md": text,
    "bundles/inside.json": JSON.stringify(copying("../Visible.md")), "../elsewhere/bundle.json": bundle, ".private/bundle.json": bundle,
  });
  const outside = path.join(host.root, "../Outside.md");
  symlinkSync(outside, path.join(host.root, "Link.md"));
  const before = host.files();

  await host.call("inspect_bundle", { bundle: copying("Visible.md") });
  await host.call("inspect_bundle", { bundlePath: "bundles/inside.json" });
  for (const file of ["../Outside.md", outside, ".private/Note.md"]) {
    await host.fails("FORBIDDEN", "read_note", { path: file });
    await host.fails("FORBIDDEN", "get_backlinks", { path: file });
    await host.fails("FORBIDDEN", "inspect_bundle", { bundle: copying(file) });
    await host.fails(file.startsWith(".p") ? "FORBIDDEN" : "INVALID_WRITE_PATH", "plan_changes", { changes: [{ op: "delete", path: file }] });
  }
  for (const bundlePath of ["../elsewhere/bundle.json", path.join(host.root, "../elsewhere/bundle.json"), ".private/bundle.json"]) {
    await host.fails("FORBIDDEN", "inspect_bundle", { bundlePath });
    await host.fails("FORBIDDEN", "apply_bundle", { bundlePath, approvedPlanSha256: sha256 });
  }
  await host.fails("FORBIDDEN", "resolve_wikilink", { link: "[[../Outside]]" });
  await host.fails("NOT_FOUND", "read_note", { path: "Link.md" });
  await host.fails("UNSAFE_VAULT_PATH", "plan_changes", { changes: [{ op: "append", path: "Link.md", content: "x" }] });
  await host.fails("CONTENT_FILE_SYMLINK", "inspect_bundle", { bundle: copying("Link.md") });
  await host.fails("NOT_FOUND", "plan_changes", { changes: [{ op: "move", from: ".private/Note.md", to: "Note.md" }] });
  await host.fails("INVALID_ARGUMENT", "vault_status", { vault: path.dirname(host.root) });
  assert.equal((await host.call("search_notes", { phrase: "not for agents" })).total, 1);
  assert.deepEqual(host.files(), before);
});

test("the diff of a dot-file that a v1 type may write shows none of its text", async (t) => {
  const host = await Host.start(t, { ".obsidian/app.json": text });
  const review = await host.call<Proposal>("inspect_bundle", {
    bundle: {
      schema: "claude-obsidian.transaction.v1", operation_id: "set", operation_type: "setup", expected_hashes: { ".obsidian/app.json": sha256 },
      writes: [{ path: ".obsidian/app.json", mode: "replace", content: "{}" }],
    },
  });
  assert.match(review.diff, /\.obsidian\/app\.json/);
  assert.doesNotMatch(JSON.stringify(review), /not for agents/);
});
