import { conform } from "./conform.js";
import { bash } from "./bash.fixture.js";

conform(bash);
