import { conform } from "./conform.js";
import { php } from "./php.fixture.js";

conform(php);
