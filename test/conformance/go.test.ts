import { conform } from "./conform.js";
import { go } from "./go.fixture.js";

conform(go);
