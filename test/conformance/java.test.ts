import { conform } from "./conform.js";
import { java } from "./java.fixture.js";

conform(java);
