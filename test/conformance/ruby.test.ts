import { conform } from "./conform.js";
import { ruby } from "./ruby.fixture.js";

conform(ruby);
