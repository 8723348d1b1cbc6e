import type { Convention } from "../../types.js";
import { alternativeImports } from "../variants.js";
import { registrations } from "./decorators.js";
import { discovery } from "./discovery.js";
import { doctests } from "./doctests.js";
import { unknownBases } from "./inheritance.js";
import { forwardedKeywords, overrideParameters } from "./keywords.js";
import { fixtures } from "./pytest.js";
import { evaluated, exposedLocals, fileLikes, lateAttributes, ownNames, quotedPrograms } from "./reflection.js";
import { attributeNames, dottedPaths, listedAttributes } from "./strings.js";

export const conventions: readonly Convention[] = [
  fixtures,
  alternativeImports,
  dottedPaths,
  attributeNames,
  lateAttributes,
  listedAttributes,
  ownNames,
  quotedPrograms,
  evaluated,
  doctests,
  overrideParameters,
  forwardedKeywords,
  unknownBases,
  registrations,
  discovery,
  exposedLocals,
  fileLikes,
];
