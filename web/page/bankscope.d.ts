import type { Program } from "./program.js";

/** Emscripten writes this module when it links the program. */
export default function createProgram(settings: object): Promise<Program>;
