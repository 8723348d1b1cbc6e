import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { canInstall, findInstalled, install, probe } from "../../src/installers/index.js";
import { thisPlatform } from "../../src/installers/routes.js";
import {
  archive,
  context,
  demo,
  failure,
  PROGRAM,
  scratch,
  serve,
  sha256,
  standIns,
  tar,
  zip,
  type Entry,
} from "./support.js";

const program: Entry = { name: "bin/demo", text: PROGRAM };

async function published(name: string, bytes: Buffer | string) {
  const site = await serve({ [`/${name}`]: bytes });
  return { site, route: archive(`${site.url}/${name}`, sha256(bytes)) };
}

describe.each([
  ["demo.tar.gz", (entries: Entry[]) => gzipSync(tar(entries))],
  ["demo.zip", zip],
])("%s", (name, pack) => {
  test("keeps execute bits and inner links", async () => {
    const others = [
      { name: "bin/helper", text: PROGRAM, mode: 0o755 },
      { name: "notes", text: "plain" },
      { name: "bin/alias", link: "../notes" },
    ];
    const { route } = await published(name, pack([program, ...others]));
    const { prefix = "", command } = await install(demo(route), context());
    const executable = (file: string) => (statSync(path.join(prefix, file)).mode & 0o100) !== 0;
    expect(command).toBe(path.join(prefix, "bin/demo"));
    expect(["bin/demo", "bin/helper", "notes"].map(executable)).toEqual([true, true, false]);
    expect(readFileSync(path.join(prefix, "bin/alias"), "utf8")).toBe("plain");
    expect(readdirSync(prefix).sort()).toEqual(["bin", "notes", "polylsp-install.json"]);
  });

  test.each<[string, (outside: string) => Entry[]]>([
    ["a path that climbs out", () => [{ name: "../escaped", text: "x" }]],
    ["an absolute path", (outside) => [{ name: path.join(outside, "escaped"), text: "x" }]],
    ["a link that leads out", () => [{ name: "out", link: "../.." }]],
    [
      "a file written through a link",
      (outside) => [
        { name: "out", link: outside },
        { name: "out/escaped", text: "x" },
      ],
    ],
  ])("with %s is refused, and nothing is left", async (_, entries) => {
    const outside = scratch();
    const { route } = await published(name, pack([program, ...entries(outside)]));
    const where = context();
    expect((await failure(install(demo(route), where))).code).toBe("install_failed");
    expect(readdirSync(outside)).toEqual([]);
    expect(readdirSync(path.join(where.home, "servers/demo"))).toEqual([]);
  });
});

test.each([
  ["demo.gz", gzipSync(PROGRAM)],
  ["demo-linux", PROGRAM],
])("the single program %s is made executable", async (name, bytes) => {
  const executable = await install(demo((await published(name, bytes)).route), context());
  expect(await probe(executable, [], { env: {} })).toEqual({ ok: true, output: "demo 1.2.3", version: "1.2.3" });
});

test("a download with another digest is never used", async () => {
  const site = await serve({ "/demo": PROGRAM });
  const tool = demo(archive(`${site.url}/demo`, sha256("other")));
  const where = context();
  const error = await failure(install(tool, where));
  expect(error.message).toContain(`has the SHA-256 ${sha256(PROGRAM)}, but should have ${sha256("other")}`);
  expect(findInstalled(tool, where)).toBeUndefined();
});

test("a digest can come from the makers' checksum file or release record, behind a redirect", async () => {
  const digest = sha256(PROGRAM);
  const { url } = await serve({
    "/demo": (response) => response.writeHead(302, { location: "/storage" }).end(),
    "/storage": PROGRAM,
    "/bare": `${digest.toUpperCase()}\r\n`,
    "/list": `${sha256("other")}  other\n${digest} *demo\n`,
    "/release": JSON.stringify({ assets: [{ name: "other" }, { name: "demo", digest: `sha256:${digest}` }] }),
    "/silent": JSON.stringify({ assets: [{ name: "demo", digest: null }] }),
  });
  for (const source of [
    { checksumFile: `${url}/bare` },
    { checksumFile: `${url}/list` },
    { githubRelease: `${url}/release` },
  ]) {
    expect((await install(demo(archive(`${url}/demo`, source)), context())).origin).toBe("archive 1.2.3");
  }
  const error = await failure(install(demo(archive(`${url}/demo`, { githubRelease: `${url}/silent` })), context()));
  expect(error.message).toContain(`${url}/silent gives no SHA-256 for demo`);
});

test("a missing, cut or stalled download is named as such", async () => {
  const { url } = await serve({
    "/cut": (response) => response.writeHead(200, { "content-length": 99 }).write("x", () => response.destroy()),
    "/mute": () => {},
    "/stuck": (response) => response.write("x"),
  });
  const routes = ["gone", "cut", "mute", "stuck"].map((name) => archive(`${url}/${name}`, sha256("")));
  const { message } = await failure(install(demo(...routes), context({ POLYLSP_INSTALL_TIMEOUT: "1.5" })));
  expect(message.split("\n").slice(1)).toEqual([
    `- archive 1.2.3: could not download ${url}/gone (HTTP 404 Not Found)`,
    expect.stringContaining(`could not download ${url}/cut (`),
    `- archive 1.2.3: could not download ${url}/mute (stalled: nothing arrived for 1.5 s)`,
    `- archive 1.2.3: could not download ${url}/stuck (stalled: nothing arrived for 1.5 s)`,
  ]);
});

test("the caller's proxy is used, unless NO_PROXY names the host", async () => {
  const { site, route } = await published("demo", PROGRAM);
  const { host, port } = new URL(site.url);
  const proxy = await serve({});
  const tunnels: unknown[] = [];
  proxy.server.on("connect", (request, socket) => {
    tunnels.push(request.url);
    const upstream = net.connect(Number(port), "127.0.0.1").on("error", () => {});
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(upstream).pipe(socket);
  });
  const HTTP_PROXY = new URL(proxy.url).host;
  await install(demo(route), context({ HTTP_PROXY }));
  await install(demo(route), context({ HTTP_PROXY, NO_PROXY: "127.0.0.1" }));
  expect([tunnels, site.requests]).toEqual([[host], ["/demo", "/demo"]]);
});

test("the caller's extra certificate authority is trusted, and no other caller's", async () => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => path.join(scratch(), name)) as [string, string];
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  const files = ["-keyout", key, "-out", cert];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files], { stdio: "pipe" });
  const site = await serve({ "/demo": PROGRAM }, { key: readFileSync(key), cert: readFileSync(cert) });
  const route = archive(`${site.url}/demo`, sha256(PROGRAM));
  await install(demo(route), context({ NODE_EXTRA_CA_CERTS: cert }));
  expect((await failure(install(demo(route), context()))).message).toMatch(/self.signed certificate/);
  expect(site.requests).toEqual(["/demo"]);
});

test("with no build for this platform, the message says which there are", async () => {
  const tool = demo({ via: "archive", version: "1", assets: { "aix-ppc64": { url: "", sha256: "", bin: "" } } });
  expect(canInstall(tool, context())).toBe(false);
  expect((await failure(install(tool, context()))).message).toBe(
    `demo could not be installed.\n- archive 1: there is no build for ${thisPlatform()}, only for aix-ppc64`,
  );
});

test("a runtime that is missing or too old is found out before the download", async () => {
  const { site, route } = await published("demo", PROGRAM);
  const tool = demo({ ...route, runtime: { command: "java", home: "JAVA_HOME", probe: ["-version"], minimum: 21 } });
  const java = (version: string) =>
    `console.error('Picked up JAVA_TOOL_OPTIONS: -Xmx64g\\nopenjdk version "${version}"')`;
  const PATH = standIns({ java: java("17.0.15") });

  expect(canInstall(tool, context())).toBe(false);
  expect((await failure(install(tool, context({ PATH })))).message).toContain(`${PATH}/java is version 17`);
  expect(site.requests).toEqual([]);
  await install(tool, context({ PATH, JAVA_HOME: standIns({ "bin/java": java("21") }) }));
  expect(site.requests).toEqual(["/demo"]);
});
