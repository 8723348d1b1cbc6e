import { withTax } from "./tax.js";

export interface Priced {
  total(): number;
}

export class Cart implements Priced {
  private readonly prices: number[] = [];

  add(price: number): void {
    this.prices.push(price);
  }

  /** What the customer pays. */
  total(): number {
    return withTax(this.prices.reduce((sum, price) => sum + price, 0));
  }
}
