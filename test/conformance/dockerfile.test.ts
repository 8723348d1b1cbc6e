import { conform } from "./conform.js";
import { dockerfile } from "./dockerfile.fixture.js";

conform(dockerfile);
