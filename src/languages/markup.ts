import type { Place } from "../workspace/source.js";
import type { ParsedFile, Run } from "../workspace/syntax.js";
import type { View } from "../workspace/view.js";
import type { Move, Workbench } from "./refactoring.js";

/** For a language that has components: files that declare a name by being there, and markup with its own spellings. */
export interface MarkupRules {
  /** Whether a view has any such file. Where it has none, nothing else here needs asking. */
  isPresent: (view: View) => boolean;
  /** The places in markup that still name what an earlier text of such a file declared. */
  leftBehind: (bench: Workbench, earlier: ParsedFile) => Promise<(Place & { gone: string })[]>;
  /** The name that a file declares. Its place is the empty one at the top of the file. */
  nameOfFile: (file: string) => string | undefined;
  /** The move that gives such a file another name. */
  pathForName: (file: string, name: string) => Move;
  /** Where such a file declares a member that its users see. */
  membersOfFile: (text: ParsedFile, name: string) => Run[];
  /** The tags of a name, in any spelling. */
  tagsNamed: (text: ParsedFile, name: string) => Run[];
  /** All of the name at an offset, where that is not one word, as in `unit-price`. */
  nameAround: (text: ParsedFile, offset: number) => Run | undefined;
  /** What a use of a file's name becomes with a new one. Nothing, if the use goes by a name of its own. */
  respell: (text: ParsedFile, use: Run, oldName: string, newName: string) => string | undefined;
  /** Some code as it must be written at an offset, which may lie between the quotes of an attribute. */
  fitted: (text: ParsedFile, offset: number, code: string) => string;
  /** Whether a use of a symbol is one that no server renames rightly. `renameSpecial` does, after all others. */
  isSpecial: (text: ParsedFile, use: Run, name: string) => boolean;
  renameSpecial: (bench: Workbench, rename: MarkupRename) => Promise<PlacedEdit[]>;
}

export interface MarkupRename {
  oldName: string;
  newName: string;
  uses: readonly Place[];
  declarations: readonly Place[];
  /** What the other edits put at a place. */
  editAt: (place: Place) => string | undefined;
}

export interface PlacedEdit extends Place {
  newText: string;
}
