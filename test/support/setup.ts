import path from "node:path";
import { install } from "../../src/installers/index.js";
import { gopls } from "../../src/languages/pins/gopls.js";
import { testCache } from "./servers.js";

/** Compiling gopls takes minutes, which no test's time limit should have to allow for. */
export default async function setup(): Promise<void> {
  await install(gopls, { home: path.join(testCache, "home"), env: process.env, progress: console.log });
}
