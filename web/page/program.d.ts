/** The part of Emscripten's file system that the page uses. */
export interface FileSystem {
  mkdirTree(path: string): void;
  writeFile(path: string, bytes: Uint8Array): void;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  readdir(path: string): string[];
  stat(path: string): { mode: number; size: number; mtime: Date };
  isDir(mode: number): boolean;
}

/** The running program. Its own functions are bound in app/window/platform/web. */
export interface Program {
  FS: FileSystem;
  wasmTable: WebAssembly.Table;
  callMain(): void;
  stackSave(): number;
  stackRestore(pointer: number): void;

  remember(): void;
  leaveFullScreen(): void;
  openLink(address: string): void;
  openDropped(path: string): void;
  wantedPathOf(name: string): string;
  pressControlAnd(key: number, withShift: boolean): void;
  notify(text: string): void;
  takePicked(path: string): void;
  typeText(text: string): void;
  pasteText(text: string | null): void;
  caretPlace(): [number, number] | null;
}

declare global {
  /** Promise integration, which TypeScript does not know yet. */
  namespace WebAssembly {
    const Suspending: (new (wait: () => Promise<void>) => object) | undefined;
    const promising: ((run: (argument: number) => void) => (argument: number) => Promise<void>) | undefined;
  }
}
