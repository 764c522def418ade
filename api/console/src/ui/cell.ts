import { useLayoutEffect, useState } from "preact/hooks";

/** A value outside any component, which components can watch. */
export class Cell<T> {
  #value: T;
  readonly #watchers = new Set<(value: T) => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get(): T {
    return this.#value;
  }

  set(value: T): void {
    this.#value = value;
    this.#watchers.forEach((watcher) => watcher(value));
  }

  watch(watcher: (value: T) => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }
}

export function useCell<T>(cell: Cell<T>): T {
  const [, setSeen] = useState(cell.get());
  useLayoutEffect(() => cell.watch(setSeen), [cell]);
  return cell.get();
}
