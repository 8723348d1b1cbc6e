import { conform } from "./conform.js";
import { yaml } from "./yaml.fixture.js";

conform(yaml);
