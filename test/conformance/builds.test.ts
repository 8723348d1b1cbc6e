// The rows that need a project of another shape than a language's fixture.
import path from "node:path";
import { expect, test } from "vitest";
import { tryOut } from "../languages/support.js";
import { project, renamed, type Files, type Project } from "../support/project.js";
import { provideGradle, provideServer } from "../support/servers.js";
import { pom } from "./java.fixture.js";

const served = async (server: string, files: Files, untrusted = false) =>
  project(files, { env: await provideServer(server), untrusted });
const serversOf = async (own: Project) => (await own.lsp({ action: "status" })).servers?.map(({ root }) => root);
const crate = (name: string, more = "") => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${more}`;

const C = {
  "include/a.h": "int «greet»(void);\n",
  "src/a.c": '#include "a.h"\nint «‸greet»(void) { return 1; }\n',
  "src/b.c": '#include "a.h"\nint main(void) { return «greet»(); }\n',
};

test("C with no compilation database has whole references, and says why its diagnostics are a guess", async () => {
  const own = await served("clangd", C);
  await own.expectReferences();
  expect(await own.lsp({ action: "diagnostics" })).toMatchObject({
    count: 0,
    complete: false,
    warnings: [expect.stringContaining("has no compile_commands.json")],
  });
});

test("a C function is renamed in a macro that names it without calling it", async () => {
  const a = "static int «‸greet»(void) { return 1; }\n#define HANDLER «greet»\nint (*handler)(void) = HANDLER;\n";
  const own = await served("clangd", { "compile_flags.txt": "-Wall\n", "a.c": a });
  await own.lsp({ action: "rename", ...own.cursor, new_name: "hail", apply_edits: true });
  expect(own.read("a.c")).toBe(renamed(a, "hail"));
});

test("a C rename in a header and in more files than stay open is verified", async () => {
  const user = (index: number) => `#include <stdio.h>\n#include "a.h"\nint user${index}(void) { return «greet»(); }\n`;
  const other = "static int greet(void) { return 2; }\nint other(void) { return greet(); }\n";
  const many = Array.from({ length: 20 }, (_, index) => [
    [`src/user${index}.c`, user(index)],
    [`src/other${index}.c`, other],
  ]);
  const own = await served("clangd", { ...C, "compile_flags.txt": "-Iinclude\n", ...Object.fromEntries(many.flat()) });
  await own.expectReferences();
  const answer = await own.lsp({ action: "rename", ...own.cursor, new_name: "hail" });
  expect(answer).toMatchObject({ complete: true, files_affected: 23, verification: { status: "passed" } });
});

test("a Maven build that cannot be imported is named as the cause", async () => {
  const parent = "<parent><groupId>example</groupId><artifactId>absent</artifactId><version>1</version></parent>";
  const own = await served("jdtls", {
    "pom.xml": pom("shop", parent),
    "src/main/java/A.java": "class A { static void ‸greet() {} }\n",
    "src/main/java/B.java": "class B { void run() { A.greet(); } }\n",
  });
  const cause = expect.arrayContaining([expect.stringMatching(/The build has errors/)]) as unknown;
  const reads = [
    { action: "references", ...own.cursor },
    { action: "references", symbol: "greet" },
    { action: "symbols", file: own.cursor.file },
    { action: "diagnostics" },
  ] as const;
  for (const read of reads) expect(await own.lsp(read)).toMatchObject({ complete: false, warnings: cause });
});

const GREET = 'package shop;\npublic class Words { public static String «‸greet»() { return ""; } }\n';
const GREETS = "package shop;\nclass App { String run() { return Words.«greet»(); } }\n";
const RETYPING = {
  action: "replace_symbol",
  symbol: "greet",
  text: "public static int greet() { return 1; }",
} as const;

test("Java under Gradle: references and errors cross from one project to another", { timeout: 400_000 }, async () => {
  const files = {
    "settings.gradle": "include 'core', 'app'\n",
    "core/build.gradle": "plugins { id 'java-library' }\n",
    "app/build.gradle": "plugins { id 'java' }\ndependencies { implementation project(':core') }\n",
    "core/src/main/java/shop/Words.java": GREET,
    "app/src/main/java/shop/App.java": GREETS,
  };
  const own = project(files, { env: { ...(await provideServer("jdtls")), ...(await provideGradle()) } });
  await own.expectReferences();
  const { verification } = await own.lsp(RETYPING);
  expect(verification.new_errors.map(({ file }) => file)).toEqual([own.path("app/src/main/java/shop/App.java")]);
  expect(Object.keys(own.snapshot()).sort()).toEqual(Object.keys(files).sort());
});

test("a Gradle build runs on the caller's JDK, and what stops it is named", { timeout: 400_000 }, async () => {
  const files = {
    "settings.gradle": 'throw new GradleException("stopped under Java ${Runtime.version().feature()}")\n',
    "src/main/java/shop/Words.java": GREET,
  };
  const own = project(files, { env: { ...(await provideServer("jdtls")), ...(await provideGradle()) } });
  const java = process.env.JAVA_HOME ? path.join(process.env.JAVA_HOME, "bin", "java") : "java";
  const version = /\d+/.exec((await own.run(java, ["--version"])).stdout)![0];
  const { complete, warnings } = await own.lsp({ action: "references", ...own.cursor });
  expect([complete, warnings[0]]).toEqual([false, expect.stringContaining(`stopped under Java ${version}`)]);
});

test("Java 7 is checked as Java 8, and the verdict says so", async () => {
  const level = "<maven.compiler.source>1.7</maven.compiler.source><maven.compiler.target>1.7</maven.compiler.target>";
  const own = await served("jdtls", {
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version><properties>${level}</properties></project>`,
    "src/main/java/shop/Words.java": GREET,
    "src/main/java/shop/App.java": GREETS,
  });
  expect((await own.lsp(RETYPING)).verification.status).toBe("failed");
  expect(await own.lsp({ action: "rename", ...own.cursor, new_name: "hail", apply_edits: true })).toMatchObject({
    files_affected: 2,
    verification: { status: "partial" },
    warnings: [expect.stringContaining("checked as Java 8")],
  });
});

test("Java: a file of no package may open with a banner, and with a comment that names a package", async () => {
  const head = `${"/".repeat(100)}\n// This package holds one class.\n`;
  const own = await served("jdtls", {
    "A.java": `${head}class A { static void «‸greet»() {} }\n`,
    "B.java": `${head}class B { void run() { A.«greet»(); } }\n`,
  });
  await own.expectReferences();
});

test("Java: a namesake in the JDK or in a package's name is no doubt, and a definition leads into the JDK", async () => {
  const user = `package shop.size;
import java.util.ArrayList;
class User extends ArrayList<String> {
  int both(shop.size.Box box) { return box.«size»() + new ArrayList<String>().size(); }
}
`;
  const file = "src/main/java/shop/size/User.java";
  const own = await served("jdtls", {
    "pom.xml": pom("shop"),
    "src/main/java/shop/size/Box.java": "package shop.size;\nclass Box { int «‸size»() { return 1; } }\n",
    [file]: user,
  });
  await own.expectReferences();
  const { definitions } = await own.lsp({ action: "definition", file, line: 4, column: 78 });
  expect(definitions).toMatchObject([
    { file: expect.stringMatching(/ArrayList\.java$/), context: expect.stringContaining("public int size()") },
  ]);
  expect((await own.lsp({ action: "references", file, line: 4, column: 78 })).count).toBe(1);
  const { supertypes } = await own.lsp({ action: "type_hierarchy", symbol: "User", direction: "supertypes" });
  expect(supertypes?.map(({ name }) => name)).toEqual(["ArrayList"]);
  expect(await own.lsp({ action: "calls", symbol: "both", direction: "out" })).toMatchObject({
    complete: true,
    count: 3,
  });
});

test("the modules of a go.work share one server", async () => {
  const own = project({
    "go.work": "go 1.21\n\nuse ./lib\nuse ./app\n",
    "lib/go.mod": "module example.com/lib\n\ngo 1.21\n",
    "lib/lib.go": "package lib\n\nfunc «‸Greet»() {}\n",
    "app/go.mod": "module example.com/app\n\ngo 1.21\n",
    "app/main.go": 'package main\n\nimport "example.com/lib"\n\nfunc main() { lib.«Greet»() }\n',
  });
  await own.expectReferences();
  expect(await serversOf(own)).toEqual([own.root]);
});

test("a Cargo workspace has one server, follows its manifests, and a renamed module's file moves", async () => {
  const own = await served("rust-analyzer", {
    "Cargo.toml": '[workspace]\nmembers = ["base", "app"]\nresolver = "2"\n',
    "base/Cargo.toml": crate("base"),
    "base/src/lib.rs": "pub mod words;\n",
    "base/src/words.rs": "pub fn «‸greet»() {}\n",
    "app/Cargo.toml": crate("app"),
    "app/src/main.rs": "fn main() {\n    base::words::«greet»();\n}\n",
  });
  expect((await own.lsp({ action: "diagnostics" })).diagnostics).toMatchObject([{ code: "E0433" }]);
  own.write({ "app/Cargo.toml": crate("app", '[dependencies]\nbase = { path = "../base" }\n') });
  await own.expectReferences();
  expect(await serversOf(own)).toEqual([own.root]);

  const rename = { action: "rename", file: "base/src/lib.rs", line: 1, symbol: "words", new_name: "phrases" } as const;
  const compiles = async () => expect(await own.run("cargo", ["check", "--quiet"])).toMatchObject({ status: 0 });
  expect(await tryOut(own, rename, compiles)).toEqual({
    files: {
      "app/src/main.rs": "fn main() {\n    base::phrases::greet();\n}\n",
      "base/src/lib.rs": "pub mod phrases;\n",
      "base/src/phrases.rs": "pub fn greet() {}\n",
      "base/src/words.rs": null,
    },
    status: "passed",
    warnings: [],
  });
});

test("a Maven parent with five modules has one server, and a renamed class's file moves", async () => {
  const users = ["b", "c", "d", "e"];
  const source = (module: string, name: string) => `${module}/src/main/java/${module}/${name}.java`;
  const needsA = "<dependency><groupId>example</groupId><artifactId>a</artifactId><version>1</version></dependency>";
  const modules = ["a", ...users].map((name) => `<module>${name}</module>`).join("");
  const user = (name: string, type: string) => `package ${name};\nclass User { int one = a.${type}.«greet»(); }\n`;
  const own = await served("jdtls", {
    "pom.xml": pom("parent", `<packaging>pom</packaging><modules>${modules}</modules>`),
    "a/pom.xml": pom("a"),
    [source("a", "Words")]: "package a;\npublic class Words { public static int «‸greet»() { return 1; } }\n",
    ...Object.fromEntries(
      users.map((name) => [`${name}/pom.xml`, pom(name, `<dependencies>${needsA}</dependencies>`)]),
    ),
    ...Object.fromEntries(users.map((name) => [source(name, "User"), user(name, "Words")])),
  });
  await own.expectReferences();
  expect(await serversOf(own)).toEqual([own.root]);

  const answer = await own.lsp({ action: "rename", symbol: "Words", new_name: "Phrases", apply_edits: true });
  const [from, to] = ["Words", "Phrases"].map((name) => own.path(source("a", name)));
  expect(answer).toMatchObject({ moved: [{ from, to }], verification: { status: "passed" }, warnings: [] });
  const sources = Object.keys(own.snapshot()).filter((file) => file.endsWith(".java"));
  expect(await own.run("javac", ["-d", "../classes", ...sources])).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  {
    server: "rust-analyzer",
    program: "a build script",
    files: (witness: string) => ({
      "Cargo.toml": crate("shop"),
      "build.rs": `fn main() { std::fs::write(r"${witness}", "").unwrap(); }\n`,
      "src/lib.rs": "pub fn «‸greet»() {}\npub fn run() { «greet»() }\n",
    }),
  },
  {
    server: "clangd",
    program: "CMake",
    files: (witness: string) => ({
      ...C,
      "CMakeLists.txt": `project(shop C)\nfile(TOUCH [[${witness}]])\ninclude_directories(include)\nadd_executable(shop src/a.c src/b.c)\n`,
    }),
  },
])("$program runs in a trusted project alone, and an untrusted one says what that costs", async ({ server, files }) => {
  const outside = project({});
  const own = await served(server, files(outside.path("ran")), true);
  const { references } = await own.lsp({ action: "references", ...own.cursor });
  expect(own.places(references)).toEqual(own.marked);
  const { complete, warnings } = await own.lsp({ action: "diagnostics" });
  expect([complete, warnings.join(), outside.snapshot()]).toEqual([false, expect.stringContaining("untrusted"), {}]);

  const trusted = await own.newKit({ untrusted: false }).lsp({ action: "diagnostics" });
  expect([trusted.complete, outside.snapshot()]).toEqual([true, { ran: "" }]);
});

test("a class of a multi-release JAR moves with its other release, and what only that uses is not called unused", async () => {
  const [base, later] = ["src/main/java", "src/main/java11"];
  const link = (name: string, value: string) =>
    `package ${name};\n\npublic class Link {\n  public int speed() { return ${value}; }\n}\n`;
  const own = await served("jdtls", {
    "pom.xml": pom("shop"),
    [`${base}/shop/Link.java`]: link("shop", "8"),
    [`${later}/shop/Link.java`]: link("shop", "shop.Rates.fast()"),
    [`${base}/shop/Rates.java`]:
      "package shop;\n\npublic class Rates {\n  public static int ‸fast() { return 11; }\n}\n",
  });
  const file = `${base}/shop/Link.java`;
  expect((await tryOut(own, { action: "move_file", file, to: `${base}/net/Link.java` })).files).toEqual({
    [file]: null,
    [`${later}/shop/Link.java`]: null,
    [`${base}/net/Link.java`]: link("net", "8"),
    [`${later}/net/Link.java`]: link("net", "shop.Rates.fast()"),
  });
  await expect(
    own.lsp({ action: "move_file", file, to: `${base}/shop/Wire.java`, apply_edits: true }),
  ).rejects.toMatchObject({ code: "verification_failed", message: expect.stringContaining(`${later}/shop/Link.java`) });
  await expect(own.lsp({ action: "inline", ...own.cursor })).rejects.toMatchObject({
    code: "incomplete",
    message: expect.stringContaining(`${later}/shop/Link.java:4:`),
  });
});
