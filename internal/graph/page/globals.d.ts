declare const ForceGraph: typeof import("force-graph").default;
/** Defined only in a VS Code web view. */
declare const acquireVsCodeApi: (() => { postMessage(message: { open: string }): void }) | undefined;
