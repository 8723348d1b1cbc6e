import { conform } from "./conform.js";
import { python } from "./python.fixture.js";

conform(python);
