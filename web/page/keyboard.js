/** @import { Program } from "./program.js" */

/**
 * A hidden text field has the browser's focus, and hands keys, composed text and the clipboard on to the program. Its
 * other end is app/window/platform/web/text_input.cpp.
 */
export class Keyboard {
  #field;
  #screen;
  /** @type {Program | undefined} */
  #program;
  /** @type {(() => void)[]} What was typed while the page loaded. */
  #early = [];
  /** @type {string | undefined} */
  #textToCopy;

  /**
   * @param {HTMLTextAreaElement} field
   * @param {HTMLElement} screen
   */
  constructor(field, screen) {
    this.#field = field;
    this.#screen = screen;
    field.focus();
    field.addEventListener("keydown", (event) => this.#takeKey(event));
    field.addEventListener("keyup", (event) => this.#takeKey(event));
    field.addEventListener("input", (event) => {
      if (!(event instanceof InputEvent && event.isComposing)) this.#takeText();
    });
    field.addEventListener("compositionend", () => this.#takeText());
    // Qt listens for these on the document, so the window's listeners come first.
    addEventListener("paste", (event) => this.#takePaste(event), true);
    addEventListener("copy", (event) => this.#giveCopy(event), true);
    addEventListener("cut", (event) => this.#giveCopy(event), true);
    // A click must leave the focus here. Only Qt's elements for screen readers may have it instead.
    screen.addEventListener("mousedown", (event) => event.preventDefault());
    screen.addEventListener("focusin", (event) => {
      if (event.composedPath()[0] instanceof HTMLCanvasElement) this.#focus();
    });
    addEventListener("pointerup", () => this.#focus());
  }

  /** @param {Program} program */
  attach(program) {
    this.#program = program;
    for (const replay of this.#early.splice(0)) replay();
  }

  /**
   * Unlike the newer interface, this also works on a page without https.
   * @param {string} text
   */
  copyText(text) {
    this.#textToCopy = text;
    document.execCommand("copy");
  }

  /** This is for a menu's Paste, for which the browser asks the user's leave. */
  async paste() {
    const text = await navigator.clipboard?.readText().catch(() => undefined);
    if (text === undefined) this.#program?.notify("The browser lets this page paste only with the keyboard.");
    else this.#program?.pasteText(text);
  }

  #focus() {
    const caret = this.#program?.caretPlace();
    // A touch screen shows its keyboard only for text.
    this.#field.inputMode = caret ? "text" : "none";
    if (caret) Object.assign(this.#field.style, { left: `${caret[0]}px`, top: `${caret[1]}px` });
    this.#field.focus({ preventScroll: true });
  }

  /** @param {() => void} action */
  #whenReady(action) {
    if (this.#program) action();
    else this.#early.push(action);
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    if (belongsToBrowser(event)) return;
    if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.preventDefault();
    if ((event.ctrlKey || event.metaKey) && !event.altKey && /^[cx]$/i.test(event.key) && event.type === "keydown") {
      event.preventDefault();
      this.#whenReady(() => this.#program?.pressControlAnd(event.key.toUpperCase().charCodeAt(0), event.shiftKey));
      return;
    }
    this.#whenReady(() => {
      // Qt sends the key to whichever of its windows has the focus.
      const window = this.#screen.firstElementChild?.shadowRoot?.querySelector(".qt-window");
      const { type, key, code, ctrlKey, shiftKey, altKey, metaKey, repeat, location } = event;
      const settings = { key, code, ctrlKey, shiftKey, altKey, metaKey, repeat, location, cancelable: true };
      const isTaken = window?.dispatchEvent(new KeyboardEvent(type, settings)) === false;
      if (isTaken || key === "Enter" || key === "Tab") event.preventDefault();
      this.#focus();
    });
  }

  #takeText() {
    const text = this.#field.value;
    this.#field.value = "";
    if (text) this.#whenReady(() => this.#program?.typeText(text));
  }

  /** @param {ClipboardEvent} event */
  #takePaste(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
    const text = event.clipboardData?.getData("text/plain");
    if (text) this.#whenReady(() => this.#program?.pasteText(text));
  }

  /** @param {ClipboardEvent} event */
  #giveCopy(event) {
    event.stopImmediatePropagation();
    if (this.#textToCopy === undefined) return;
    event.clipboardData?.setData("text/plain", this.#textToCopy);
    event.preventDefault();
    this.#textToCopy = undefined;
  }
}

/**
 * Whether a key makes text that arrives as input, pastes, or is one of the browser's own shortcuts.
 * @param {KeyboardEvent} event
 */
function belongsToBrowser(event) {
  if (event.isComposing || ["Dead", "Process", "Unidentified", "F11", "F12"].includes(event.key)) return true;
  if (event.key === "Insert" && event.shiftKey) return true;
  const isCharacter = [...event.key].length === 1;
  // AltGr, and a Mac's Option key, make characters such as "[" and "|", which Qt would take for shortcuts.
  const isOption = event.altKey && !event.metaKey && (event.ctrlKey || navigator.userAgent.includes("Mac"));
  if (isCharacter && (event.getModifierState("AltGraph") || isOption || event.key.length > 1)) return true;
  const isCommand = event.ctrlKey || event.metaKey;
  return isCommand && isCharacter && (event.shiftKey ? "vrij" : "vrlntwq").includes(event.key.toLowerCase());
}
