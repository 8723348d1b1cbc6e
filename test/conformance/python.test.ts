import { conform } from "./conform.js";
import { basedpyright, python, ty } from "./python.fixture.js";

for (const fixture of [python, basedpyright, ty]) conform(fixture);
