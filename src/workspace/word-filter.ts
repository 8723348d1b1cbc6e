/**
 * A Bloom filter of the ASCII words in a file. It costs an eighth of the file's size, is rebuilt in one pass when
 * the file changes, and rules out nearly every file that lacks a name without reading it.
 */
export type WordFilter = Uint32Array;

const SEED = 0x811c9dc5 | 0;
const PRIME = 0x01000193;
const PROBES = 4;

const isWordByte = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

export function buildFilter(bytes: Uint8Array): WordFilter {
  const filter = new Uint32Array(2 ** Math.ceil(Math.log2(Math.max(bytes.length, 2048))) / 32);
  const mask = filter.length * 32 - 1;
  forEachWord(bytes, (hash) => {
    const step = stepOf(hash);
    for (let probe = 0, bit = hash; probe < PROBES; probe++, bit = (bit + step) | 0) {
      filter[(bit & mask) >>> 5]! |= 1 << (bit & 31);
    }
  });
  return filter;
}

/** A test that every file holding `name` as a whole word passes. A name with no ASCII part rules nothing out. */
export function filterTest(name: string): (filter: WordFilter) => boolean {
  const bits: number[] = [];
  forEachWord(Buffer.from(name), (hash) => {
    for (let probe = 0; probe < PROBES; probe++) bits.push((hash + Math.imul(probe, stepOf(hash))) | 0);
  });
  return (filter) => {
    const mask = filter.length * 32 - 1;
    for (const bit of bits) if ((filter[(bit & mask) >>> 5]! & (1 << (bit & 31))) === 0) return false;
    return true;
  };
}

function forEachWord(bytes: Uint8Array, use: (hash: number) => void): void {
  let hash = SEED;
  let inWord = false;
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index]!;
    if (isWordByte[byte] === 1) {
      hash = Math.imul(hash ^ byte, PRIME);
      inWord = true;
    } else if (inWord) {
      use(hash ^ (hash >>> 15));
      hash = SEED;
      inWord = false;
    }
  }
  if (inWord) use(hash ^ (hash >>> 15));
}

function stepOf(hash: number): number {
  return (Math.imul(hash, 0x9e3779b1) >>> 7) | 1;
}
