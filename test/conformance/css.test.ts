import { conform } from "./conform.js";
import { css } from "./css.fixture.js";

conform(css);
