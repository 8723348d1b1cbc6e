import { conform } from "./conform.js";
import { typescript } from "./typescript.fixture.js";

conform(typescript);
