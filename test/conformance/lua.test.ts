import { conform } from "./conform.js";
import { lua } from "./lua.fixture.js";

conform(lua);
