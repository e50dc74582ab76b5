import { defineConfig } from "@playwright/test";

// Every wait is for a condition, so the generous limits cost a quiet machine nothing.
export default defineConfig({
  testDir: "test",
  workers: 1,
  reporter: "list",
  timeout: 240_000,
  expect: { timeout: 60_000 },
});
