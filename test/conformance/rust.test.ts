import { conform } from "./conform.js";
import { rust } from "./rust.fixture.js";

conform(rust);
