import { createHash } from "node:crypto";
import { createWriteStream, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { rootCertificates } from "node:tls";
import { EnvHttpProxyAgent, fetch } from "undici";
import { allowedSilenceMs, STEP_LIMIT_MS, throttle } from "./run.js";
import type { Job } from "./types.js";

/** Saves a URL as a file and returns its SHA-256. */
export async function download(url: string, file: string, job: Job): Promise<string> {
  const hash = createHash("sha256");
  const report = throttle(job.progress);
  let bytes = 0;
  await pipeline(async function* () {
    for await (const chunk of chunks(url, job)) {
      hash.update(chunk);
      bytes += chunk.length;
      report(`Downloading ${path.posix.basename(url)}: ${(bytes / 1e6).toFixed(1)} MB`);
      yield chunk;
    }
  }, createWriteStream(file));
  return hash.digest("hex");
}

export function fetchText(url: string, job: Job): Promise<string> {
  return text(chunks(url, job));
}

async function* chunks(url: string, { env, signal }: Job): AsyncGenerator<Uint8Array> {
  // An empty string, unlike undefined, keeps undici from looking at this process's own variables.
  const setting = (name: string) => env[name] ?? env[name.toUpperCase()] ?? "";
  // Each caller has its own certificates, and a daemon starts with none: Node takes long to read them.
  const extra = env.NODE_EXTRA_CA_CERTS;
  const tls = extra && existsSync(extra) ? { ca: [...rootCertificates, readFileSync(extra, "utf8")] } : {};
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: withScheme(setting("http_proxy")),
    httpsProxy: withScheme(setting("https_proxy")),
    noProxy: setting("no_proxy"),
    connect: tls,
    proxyTls: tls,
    requestTls: tls,
    // The timers below also cover connecting and the proxy's tunnel.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  const late = new AbortController();
  const giveUp = (ms: number, cause: string) => setTimeout(() => late.abort(new Error(`${cause} ${ms / 1000} s`)), ms);
  const silence = giveUp(allowedSilenceMs(env), "stalled: nothing arrived for");
  const limit = giveUp(STEP_LIMIT_MS, "did not finish in");
  try {
    const response = await fetch(url, {
      dispatcher,
      signal: signal ? AbortSignal.any([signal, late.signal]) : late.signal,
      // A server that labels a .gz file as gzip-encoded would otherwise have it unpacked before it is hashed.
      headers: { "user-agent": "polylsp", "accept-encoding": "identity" },
    });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status} ${response.statusText}`);
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      silence.refresh();
      yield chunk;
    }
  } catch (error) {
    throw new Error(`could not download ${url}`, { cause: error });
  } finally {
    clearTimeout(silence);
    clearTimeout(limit);
    await dispatcher.destroy();
  }
}

/** curl, Go and pip all take a bare `host:port` for a proxy. */
function withScheme(proxy: string): string {
  return proxy === "" || proxy.includes("://") ? proxy : `http://${proxy}`;
}
