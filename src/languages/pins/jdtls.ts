import type { Installable } from "../../installers/types.js";

const VERSION = "1.57.0";

export const jdtls: Installable = {
  name: "jdtls",
  install: [
    {
      via: "archive",
      version: VERSION,
      runtime: { command: "java", home: "JAVA_HOME", probe: ["-version"], minimum: 21 },
      assets: {
        any: {
          url: `https://download.eclipse.org/jdtls/milestones/${VERSION}/jdt-language-server-${VERSION}-202602261110.tar.gz`,
          sha256: "f7ffa93fe1bbbea95dac13dd97cdcd25c582d6e56db67258da0dcceb2302601e",
          bin: "bin/jdtls",
        },
      },
    },
    { via: "conda", packages: { jdtls: VERSION, openjdk: "21" }, bin: "jdtls", directories: { JAVA_HOME: "lib/jvm" } },
  ],
  manual: {
    brew: "brew install jdtls",
    any: "conda install --channel conda-forge jdtls openjdk=21",
  },
  // Left to choose these itself, the launcher writes outside the install.
  handshake: ["-configuration", "probe/configuration", "-data", "probe/data"],
};
