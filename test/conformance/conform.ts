import fs from "node:fs";
import path from "node:path";
import { LspError } from "polylsp";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { provideServer } from "../support/servers.js";
import type { Fixture, Scenario } from "./fixture.js";
import { scenarios } from "./scenarios.js";
import { Stage } from "./stage.js";
import { actionNames, plainCall, table, type Case } from "./table.js";

/** Runs the whole table against one real server. `more` adds a language's own tests, on the same server. */
export function conform(fixture: Fixture, more?: (stage: () => Stage) => void): void {
  describe(`${fixture.language} with ${fixture.server}`, () => {
    let stage: Stage;
    beforeAll(async () => {
      stage = new Stage(fixture, await optionsFor(fixture));
    });
    afterEach(() => stage?.restore());
    afterAll(() => stage?.close());

    const judge = async (cell: keyof NonNullable<Fixture["pinned"]>, run: () => ReturnType<Case>) => {
      const pin = fixture.pinned?.[cell];
      const [observed, expected] = await run().catch((error: unknown) => {
        if (pin && error instanceof LspError) return [{ error: error.code }];
        throw error;
      });
      expect(observed).toEqual(pin ? pin.observed : expected);
      if (pin) expect(observed, "a pinned cell that passes").not.toEqual(expected);
    };
    const given = fixture.scenarios;
    for (const [id, [title, run]] of given ? Object.entries(scenarios) : []) {
      if (id === "crowd" && !given?.crowd) continue;
      test(title, () => judge(id as Scenario, () => run(stage, fixture, given!)));
    }
    for (const action of actionNames) {
      if (!fixture.lacks.includes(action)) test(action, () => judge(action, () => table[action](stage, fixture)));
      else {
        test(`${action} is refused`, () =>
          expect(stage.lsp(plainCall(action, stage))).rejects.toMatchObject({ code: "unsupported_action" }));
      }
    }
    more?.(() => stage);

    test("the server has left nothing in the project", async () => {
      await stage.kit.close();
      const entries = fs.readdirSync(stage.root, { recursive: true, encoding: "utf8" });
      const own = Object.keys(fixture.files).map((file) => path.normalize(file) + path.sep);
      expect(entries.filter((entry) => !own.some((file) => file.startsWith(entry + path.sep)))).toEqual([]);
    });
  });
}

/** The options with which a project gets a fixture's server. */
export async function optionsFor({ language, server, alternative, provide }: Fixture) {
  const env = await (provide?.() ?? provideServer(server));
  return { env, ...(alternative && { servers: { [language]: server } }) };
}
