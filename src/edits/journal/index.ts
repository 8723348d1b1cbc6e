export { commit, type CommitRequest, type Committed } from "./commit.js";
export type { DirectoryMove, FileChange } from "./format.js";
export { recover } from "./recover.js";
export { findUndo, type Undo } from "./undo.js";
