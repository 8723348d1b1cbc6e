export type Fields = Record<string, string | string[]>;

/** A syntax for configuration files. Both functions throw an Error that says what is wrong with the text. */
export interface ConfigFormat {
  parse(text: string): Record<string, unknown>;
  /** Sets `fields` in the object that `keys` lead to, creating it if need be, and leaves all other text alone. */
  update(text: string, keys: string[], fields: Fields): string;
}

export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
