interface Waiter {
  exclusive: boolean;
  admit: () => void;
}

/** A first-come read/write lock whose waiters can give up. */
export class ReadWriteLock {
  readonly #queue: Waiter[] = [];
  #holders = 0;
  #exclusive = false;

  get idle(): boolean {
    return this.#holders === 0 && this.#queue.length === 0;
  }

  async hold<T>(exclusive: boolean, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const leave = () => {
        this.#queue.splice(this.#queue.indexOf(waiter), 1);
        reject(signal.reason as Error);
        this.#admit();
      };
      const admit = () => {
        signal.removeEventListener("abort", leave);
        resolve();
      };
      const waiter = { exclusive, admit };
      signal.addEventListener("abort", leave, { once: true });
      this.#queue.push(waiter);
      this.#admit();
    });
    try {
      return await work();
    } finally {
      this.#holders -= 1;
      this.#admit();
    }
  }

  #admit(): void {
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      if (this.#holders > 0 && (this.#exclusive || next.exclusive)) return;
      this.#queue.shift();
      this.#holders += 1;
      this.#exclusive = next.exclusive;
      next.admit();
    }
  }
}
