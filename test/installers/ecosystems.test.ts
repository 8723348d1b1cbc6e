import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { findInstalled, install, probe } from "../../src/installers/index.js";
import { pyright } from "../../src/languages/pins/pyright.js";
import { ty } from "../../src/languages/pins/ty.js";
import { provideServer } from "../support/servers.js";
import { context, demo, PROGRAM, scratch, serve, sha256, standIns, tar } from "./support.js";

test("npm: the real pyright installs, answers a handshake and is run with no shim", async () => {
  const where = context(process.env);
  const executable = await install(pyright, where);
  expect(executable).toEqual({
    command: process.execPath,
    args: [path.join(executable.prefix ?? "", "node_modules/pyright/langserver.index.js")],
    prefix: expect.stringContaining(where.home),
    origin: expect.stringMatching(/^npm pyright@/),
  });
  expect(findInstalled(pyright, { home: where.home, env: {} })).toEqual(executable);
  expect([where.messages[0], where.messages.at(-1)]).toEqual([
    `Installing pyright (${executable.origin})`,
    "Installed pyright",
  ]);
});

test("npm: the user's registry is used, with no PATH, and no package script runs", async () => {
  const HOME = scratch();
  const manifest = { name: "@acme/demo", version: "1.2.3", bin: "cli.js", scripts: { postinstall: "exit 1" } };
  const replies: Record<string, string | Buffer> = {
    "/demo.tgz": gzipSync(
      tar([
        { name: "package/package.json", text: JSON.stringify(manifest) },
        { name: "package/cli.js", text: 'console.log("1.2.3")' },
      ]),
    ),
  };
  const { url } = await serve(replies);
  const versions = { "1.2.3": { ...manifest, dist: { tarball: `${url}/demo.tgz` } } };
  replies["/@acme%2fdemo"] = replies["/@acme%2Fdemo"] = JSON.stringify({ name: manifest.name, versions });
  writeFileSync(path.join(HOME, ".npmrc"), `registry=${url}\nglobal=true\n`);

  const tool = demo({ via: "npm", packages: { "@acme/demo": "1.2.3" }, bin: "demo" });
  const executable = await install(tool, context({ HOME }));
  expect(await probe(executable, [], { env: {} })).toMatchObject({ ok: true, version: "1.2.3" });
});

test("PyPI: the real ty installs into an environment of its own", async () => {
  const where = context({ ...process.env, PIP_USER: "1" });
  const executable = await install(ty, where);
  expect(executable.command.startsWith(where.home)).toBe(true);
  expect(await probe(executable, ["--version"], where)).toMatchObject({ version: executable.origin.split("@")[1] });
});

test("gem: real RubyGems installs from the user's source into our directory", async () => {
  const HOME = scratch();
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", ...(await provideServer("ruby")), HOME };
  mkdirSync(path.join(HOME, "bin"));
  writeFileSync(path.join(HOME, "bin/demo"), '#!/usr/bin/env ruby\nputs "demo 1.2.3"\n');
  const build = `
    spec = Gem::Specification.new("demo", "1.2.3") { |s| s.files = ["bin/demo"]; s.executables = ["demo"] }
    Gem::Package.build(spec, true)
    File.binwrite("spec", Zlib.deflate(Marshal.dump(spec)))`;
  execFileSync("ruby", ["-r", "rubygems/package", "-r", "zlib", "-e", build], { cwd: HOME, env, stdio: "pipe" });
  const gem = readFileSync(path.join(HOME, "demo-1.2.3.gem"));
  const { url } = await serve({
    "/": "",
    "/versions": "---\ndemo 1.2.3 0\n",
    "/info/demo": `---\n1.2.3 |checksum:${sha256(gem)}\n`,
    "/quick/Marshal.4.8/demo-1.2.3.gemspec.rz": readFileSync(path.join(HOME, "spec")),
    "/gems/demo-1.2.3.gem": gem,
  });
  writeFileSync(path.join(HOME, ".gemrc"), `:sources:\n- ${url}/\ngem: --user-install\n`);

  const where = context({ ...env, RUBYOPT: "-rbundler/setup" });
  const executable = await install(demo({ via: "gem", packages: { demo: "1.2.3" }, bin: "demo" }), where);
  expect(existsSync(path.join(executable.prefix ?? "", "gems/demo-1.2.3"))).toBe(true);
  expect(await probe(executable, [], { env: { ...env, RUBYOPT: "-rbundler/setup" } })).toMatchObject({
    output: "demo 1.2.3",
  });
});

test("rustup: the components are added, and the toolchain's own binary is used instead of the shim", async () => {
  const binary = path.join(scratch(), "demo");
  const PATH = standIns({
    demo: "process.exit(1)",
    rustup: `const binary = ${JSON.stringify(binary)};
      if (args.join(" ") === "component add demo demo-src") fs.writeFileSync(binary, ${JSON.stringify(PROGRAM)}, { mode: 0o755 });
      if (args.join(" ") === "which demo") console.log(binary);`,
  });
  const tool = demo({ via: "rustup", components: ["demo", "demo-src"], bin: "demo" });
  expect(await install(tool, context({ PATH }))).toMatchObject({ command: binary, origin: "rustup demo demo-src" });
});

test("conda: only conda-forge is asked, and the environment comes before each caller's own PATH", async () => {
  const PATH = standIns({
    mamba: `if (args[0] === "create") {
      const prefix = args[args.indexOf("--prefix") + 1];
      fs.mkdirSync(prefix + "/bin", { recursive: true });
      fs.writeFileSync(prefix + "/bin/demo", ${JSON.stringify(PROGRAM)}, { mode: 0o755 });
      fs.writeFileSync(prefix + "/asked", args.slice(4).join(" "));
    }`,
  });
  const tool = demo({
    via: "conda",
    packages: { demo: "1.2.3", jdk: "21" },
    bin: "demo",
    directories: { JDK: "lib/jvm" },
  });
  const where = context({ PATH });
  const { prefix = "" } = await install(tool, where);
  expect(readFileSync(`${prefix}/asked`, "utf8")).toBe("--override-channels --channel conda-forge demo=1.2.3 jdk=21");
  expect(findInstalled(tool, { home: where.home, env: { PATH: "/theirs" } })?.env).toEqual({
    CONDA_PREFIX: prefix,
    JDK: `${prefix}/lib/jvm`,
    PATH: `${prefix}/bin:/theirs`,
  });
});
