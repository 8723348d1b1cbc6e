// What of Windows and macOS can be held on any system. test/installers/lookup.test.ts has the .cmd shims.
import fs from "node:fs";
import { expect, test } from "vitest";
import { isInside } from "../src/base/paths.js";
import { fromUri } from "../src/client/uris.js";
import { addressOf } from "../src/daemon/address.js";
import { typescript } from "./support/greeters.js";
import { project, renamed } from "./support/project.js";

test.each([
  ["file:///c%3A/My%20Shop/a.ts", "C:\\My Shop\\a.ts"],
  ["file:///C:/My%20Shop/a.ts", "C:\\My Shop\\a.ts"],
  ["file:///d:/caf%C3%A9/%23100%25.ts", "D:\\café\\#100%.ts"],
  ["file://host/share/a.ts", "\\\\host\\share\\a.ts"],
  ["jdt://contents/rt.jar/java.lang/String.class", undefined],
])("on Windows, %s is %s", (uri, file) => {
  expect(fromUri(uri, "win32")).toBe(file);
});

test("elsewhere, what looks like a drive letter or a separator is part of a name", () => {
  expect(fromUri("file:///c%3A/a%5Cb.ts", "darwin")).toBe("/c:/a\\b.ts");
});

test.each([
  ["C:\\", "C:\\shop", true],
  ["C:\\shop", "C:\\shop\\a.ts", true],
  ["C:\\shop", "C:\\shop2\\a.ts", false],
  ["C:\\shop", "D:\\shop\\a.ts", false],
])("whether %s holds %s", (directory, file, holds) => {
  expect(isInside(directory, file, "\\")).toBe(holds);
});

test.runIf(process.platform !== "win32")("a socket's path fits macOS's 104 bytes, and each home has its own", () => {
  const sockets = ["a", "b"].map((last) => addressOf(`/Users/someone/${"é".repeat(40)}/${last}`).socket);
  expect(sockets.map((each) => Buffer.byteLength(each) < 104)).toEqual([true, true]);
  expect(new Set(sockets).size).toBe(2);
});

test("a file name in decomposed Unicode, as macOS has written them, is kept as it is", async () => {
  const file = "cafe\u0301.ts";
  const { [typescript.b]: caller = "", ...rest } = typescript.files;
  const own = project({ ...rest, [file]: caller });
  await own.lsp({ action: "rename", symbol: "greet", new_name: "hail", apply_edits: true });
  expect([own.read(file), fs.readdirSync(own.root).length]).toEqual([renamed(caller, "hail"), 3]);
});
