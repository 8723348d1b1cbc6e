export type Row = Record<string, string | number>;

/** What was measured on one project. */
export interface Report {
  rows: Row[];
  /** Items of a Markdown list. */
  findings: string[];
  failed: boolean;
}

export function table(rows: Row[]): string {
  if (!rows[0]) return "";
  const columns = Object.keys(rows[0]);
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => row[column]))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** An item of a list, with the first lines of its cause as a block of code. */
export function finding(title: string, cause: string, limit = 10): string {
  const lines = cause.split("\n").filter((line) => line.trim());
  const block = ["```text", ...lines.slice(0, limit).map((line) => line.slice(0, 400)), "```"];
  return [`- ${title}`, ...(lines.length > 0 ? block : [])].join("\n  ");
}

export function secondsSince(started: number): string {
  return ((performance.now() - started) / 1000).toFixed(1);
}
