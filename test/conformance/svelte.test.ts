import { conform } from "./conform.js";
import { withFramework } from "./support.js";
import { svelte } from "./svelte.fixture.js";

conform(svelte, (stage) => withFramework(stage, "svelte"));
