import assert from "node:assert/strict";
import { test } from "node:test";

import { approving, Host, type Paged, type Proposal } from "./host.js";

// The host checks the size of every result.

const names = Array.from({ length: 600 }, (_, i) => `notes/A note with a rather long name, about glazes and clay, number ${1000 + i}.md`);
const crowd = { "Hub.md": "Hub\n", ...Object.fromEntries(names.map((name) => [name, "[[Hub]] [[Missing]]\n"])) };

test("the pages of a list add up to all of it", async (t) => {
  const host = await Host.start(t, crowd);
  const backlinks = await host.pages<Paged & { backlinks: string[] }>("get_backlinks", { path: "Hub.md" });
  assert.ok(backlinks.length > 1);
  assert.deepEqual(backlinks.flatMap((page) => page.backlinks), names);
  const checked = await host.pages<Paged & { diagnostics: { path: string }[] }>("check_links", { limit: 50 });
  assert.equal(checked.length, 12);
  assert.deepEqual(checked.flatMap((page) => page.diagnostics.map((found) => found.path)), names);
  const found = await host.pages<Paged & { hits: { path: string }[] }>("search_notes", { query: "Missing", limit: 1000 });
  assert.deepEqual(found.flatMap((page) => page.hits.map((hit) => hit.path)).sort(), names);
  assert.equal((await host.call("get_graph")).omitted, 501);
  assert.equal((await host.call<Paged>("get_graph", { limit: 1000 })).truncated?.nodes, 601);
});

test("a long note is read in whole lines", async (t) => {
  const long = Array.from({ length: 4000 }, (_, i) => `## "Line" ${i} 🌱\r\n`).join("");
  const host = await Host.start(t, { "Long.md": "\uFEFF" + long, "Wide.md": "é".repeat(50_000) + "\nEnd\n" });
  const pages = await host.pages<Paged & { content: string }>("read_note", { path: "Long.md" });
  assert.equal(pages.map((page) => page.content).join(""), "\uFEFF" + long);
  assert.equal(pages[0]?.truncated?.outline, 4000);
  const [wide, end] = await host.pages<Paged & { content: string }>("read_note", { path: "Wide.md" });
  assert.deepEqual([wide?.truncated, end?.content], [{ content: 100_001 }, "End\n"]);
  assert.match(wide?.content ?? "", /^é+$/);
});

test("a large plan is reviewed in pages and applied by its id", async (t) => {
  const host = await Host.start(t, crowd, { flags: ["--allow-destructive"] });
  const proposal = await host.plan({ op: "move", from: "Hub.md", to: "Centre.md" });
  assert.deepEqual([proposal.bundle, proposal.truncated?.files], [undefined, 601]);
  const operationId = proposal.plan.operation_id;
  const pages = await host.pages<Proposal>("inspect_bundle", { operationId });
  assert.equal(pages[0]?.diff, proposal.diff);
  assert.equal(pages.map((page) => page.diff).join("").match(/^\+\[\[Centre]] \[\[Missing]]$/gm)?.length, 600);
  const last = await host.call<Proposal>("inspect_bundle", { operationId, listOffset: 600 });
  assert.deepEqual(last.files.map((file) => file.path), ["Centre.md"]);

  assert.equal((await host.call<Paged>("apply_bundle", approving(proposal))).truncated?.changed_paths, 602);
  assert.equal((await host.call("get_backlinks", { path: "Centre.md" })).total, 600);
  assert.deepEqual((await host.call<Paged>("list_operations")).truncated, { "operations.changed_paths": 602 });
});
