import { LspError, type ErrorCode } from "polylsp";
import { describe, expect, test } from "vitest";
import { judge } from "./conform.js";
import type { Pin } from "./fixture.js";

const gives = (observed: unknown) => () => Promise.resolve<[unknown, unknown]>([observed, "right"]);
const throws = (code: ErrorCode, message: string) => () => Promise.reject(new LspError(code, { message, remedy: "" }));

describe("a cell that is pinned to an error", () => {
  const pin: Pin = { reason: "", throws: { code: "verification_failed", message: /lost import/ } };

  test("holds on that error", () => judge(pin, throws("verification_failed", "a.ts has a lost import")));

  test.each([
    ["the same code for another cause", throws("verification_failed", "a.ts has a syntax error")],
    ["another code", throws("timeout", "a.ts has a lost import")],
    ["an error of the test's own", () => Promise.reject(new Error("lost import"))],
    ["the right answer", gives("right")],
    ["a wrong answer", gives("wrong")],
  ])("fails on %s", (_name, run) => expect(judge(pin, run)).rejects.toThrow());
});

describe("a cell that is pinned to a wrong answer", () => {
  const pin: Pin = { reason: "", observed: "wrong" };

  test("holds on that answer", () => judge(pin, gives("wrong")));

  test("fails on another wrong answer", () => expect(judge(pin, gives("other"))).rejects.toThrow());

  test("fails on an error", () => expect(judge(pin, throws("timeout", "Too late."))).rejects.toThrow("Too late."));

  test("fails on the right answer, even if that is what was pinned", () =>
    expect(judge({ reason: "", observed: "right" }, gives("right"))).rejects.toThrow("a pinned cell that passes"));
});
