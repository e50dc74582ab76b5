import { count } from "./messages";
import type { AffectedLink, ChangedFile, Review } from "./protocol";

const impacts = [
  ["broken", "would break"],
  ["ambiguous", "would become ambiguous"],
  ["retargeted", "would lead elsewhere"],
  ["fixed", "would be fixed"],
] as const;

export function isHarmful({ linkImpact: { broken, ambiguous, retargeted }, warnings }: Review): boolean {
  return broken.length + ambiguous.length + retargeted.length + warnings.length > 0;
}

/** The link impact in one sentence. */
export function impactLine({ linkImpact }: Review): string {
  const parts = impacts.filter(([kind]) => linkImpact[kind].length > 0).map(([kind, fate]) => `${count(linkImpact[kind].length, "link")} ${fate}`);
  return parts.length > 0 ? `${parts.join(", ")}.` : "No link breaks or changes its target.";
}

/** The first page of a review: all that the diffs do not show. */
export function summary(review: Review): string {
  const section = (heading: string, lines: string[]) => (lines.length > 0 ? [[heading, ...lines.map((line) => `  ${line}`)].join("\n")] : []);
  const concerns = review.destructive.filter(({ code }) => code !== "moves").map(({ message }) => message);
  return [
    "To apply, click the check mark above. To discard, close this tab.",
    `Link impact: ${impactLine(review)}`,
    ...impacts.flatMap(([kind, fate]) => section(`Links that ${fate}`, review.linkImpact[kind].map(describeLink))),
    ...section("Take note", [...concerns, ...review.warnings]),
    ...section("Files", review.files.filter((file) => file.mode !== "replace" || !hasDiff(file)).map(describeFile)),
  ].join("\n\n");
}

export function hasDiff(file: ChangedFile): boolean {
  return file.newText !== undefined;
}

function describeLink({ source, line, link, before, after }: AffectedLink): string {
  return `${source}:${line}  ${link}  ${before ?? "no file"} → ${after ?? "no file"}`;
}

function describeFile({ mode, from, path, binary }: ChangedFile): string {
  return `${mode} ${from ? `${from} → ` : ""}${path}${binary ? " (binary)" : ""}`;
}
