import { conform } from "./conform.js";
import { toml } from "./toml.fixture.js";

conform(toml);
