import { Cart } from "./cart.js";

export function receipt(prices: number[]): string {
  const cart = new Cart();
  for (const price of prices) cart.add(price);
  return `Due: ${cart.total().toFixed(2)}`;
}
