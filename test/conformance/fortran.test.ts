import { conform } from "./conform.js";
import { fortran } from "./fortran.fixture.js";

conform(fortran);
