/** @import { Program } from "./program.js" */

/**
 * Runs the program's background jobs between the browser's own work. Each is a call that WebAssembly's promise
 * integration can suspend. A browser without that runs each job to its end.
 */
export class Fibers {
  /** @type {Program | undefined} */
  #program;
  /** Where the program's stack stands while none of it runs. */
  #idleStack = 0;
  /** @type {(() => void)[]} */
  #ready = [];
  /** A message, unlike a timer, comes without delay, and lets keys and painting go first. */
  #turns = new MessageChannel();

  /** The program imports this as `suspendFiber`. */
  suspend = WebAssembly.Suspending ? new WebAssembly.Suspending(() => this.#waitForTurn()) : () => {};

  /** @param {Program} program */
  attach(program) {
    this.#program = program;
    this.#idleStack = program.stackSave();
    this.#turns.port1.onmessage = () => this.#ready.shift()?.();
  }

  /**
   * Calls the function at `run` with `fiber`, on the stack that ends at `stack`, and then the one at `end`.
   * @param {number} run
   * @param {number} end
   * @param {number} fiber
   * @param {number} stack
   */
  start(run, end, fiber, stack) {
    const program = /** @type {Program} */ (this.#program);
    const body = program.wasmTable.get(run);
    // A new job answers the latest key, so it goes first.
    this.#ready.unshift(async () => {
      let failure;
      try {
        program.stackRestore(stack);
        const running = (WebAssembly.promising?.(body) ?? body)(fiber);
        program.stackRestore(this.#idleStack);
        await running;
      } catch (error) {
        failure = error;
      }
      program.stackRestore(this.#idleStack);
      program.wasmTable.get(end)(fiber);
      if (failure === undefined) return;
      console.error(failure);
      program.notify("This script needs more memory or stack than a browser gives. Open it in the desktop program.");
    });
    this.#turns.port2.postMessage(null);
  }

  /** @returns {Promise<void>} */
  #waitForTurn() {
    this.#program?.stackRestore(this.#idleStack);
    this.#turns.port2.postMessage(null);
    return new Promise((resume) => this.#ready.push(resume));
  }
}
