interface Waiter {
  group: unknown;
  admit: () => void;
}

/** A first-come lock whose waiters can give up. Holders of one group share it. */
export class Lock {
  readonly #queue: Waiter[] = [];
  #holders = 0;
  #group: unknown;

  get idle(): boolean {
    return this.#holders === 0 && this.#queue.length === 0;
  }

  exclusive<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    return this.shared(Symbol(), signal, work);
  }

  async shared<T>(group: unknown, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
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
      const waiter = { group, admit };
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
      if (this.#holders > 0 && this.#group !== next.group) return;
      this.#queue.shift();
      this.#holders += 1;
      this.#group = next.group;
      next.admit();
    }
  }
}
