import { withTax } from "../src/tax.js";

if (withTax(100) !== 120) throw new Error("The rate has changed.");
