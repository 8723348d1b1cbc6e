export const RATE = 0.2;

/** Adds sales tax to a net amount. */
export function withTax(net: number): number {
  return net * (1 + RATE);
}
