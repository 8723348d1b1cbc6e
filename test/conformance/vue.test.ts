import { conform } from "./conform.js";
import { withFramework } from "./support.js";
import { vue } from "./vue.fixture.js";

conform(vue, (stage) => withFramework(stage, "vue"));
