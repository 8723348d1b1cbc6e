import { conform } from "./conform.js";
import { cpp } from "./cpp.fixture.js";

conform(cpp);
