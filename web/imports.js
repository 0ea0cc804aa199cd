// The functions that the program imports from the page. Emscripten takes a text that begins with "=" as an expression.
addToLibrary({ suspendFiber: '=Module["page"].fibers.suspend' });
