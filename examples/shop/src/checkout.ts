import { Cart } from "./cart.js";

export function receipt(prices: number[]): string {
  const cart = new Cart();
  for (const price of prices) cart.add(price);
  return `Due: ${cart.total().toFixed(2)}`;
}

/** From the days before tax. */
export function legacyTotal(prices: number[]): number {
  return prices.reduce((sum, price) => sum + price, 0);
}
