#pragma once

#include <stop_token>

#include "script/compiler_facts.h"
#include "script/options.h"
#include "script/outline.h"
#include "trace/trace.h"

// The source reader: it runs one block of a CUDA source text, with no compiler and no GPU, and records its accesses to
// shared memory. The text is called a script. It may be a bare index expression, loose statements or a whole file.
//
// How to read the code: `runScript` leads through these folders in order.
//
//      lex/, preprocess/   text to tokens
//      syntax/             tokens to a tree; start at parser.h
//      setup/              settings, the kernel and its launch; start at block_run.cpp
//      eval/               runs the tree for all threads at once; start at evaluator.h
//      memory/, record/    accesses to requests, and the diagnostics
//
// The evaluator computes with types/ and values/, on the block in machine/. It leaves CUDA's own functions to
// builtins/, overloads and templates to resolve/, launches to host/, and what nvcc would know to compiler/.
// handover.h is a second way in, which prepares a script for a real compiler.

namespace bankscope {

struct ScriptRun {
  Trace trace;
  Outline outline;
  CompilerFacts facts;
  /// The run of the grid's last block, if the grid is known and that block may do something else.
  std::optional<Trace> lastBlock;
  /// A loop that accesses shared memory ran only `ScriptOptions::assumedRounds` times, since its bound is unknown,
  /// though the same in all threads.
  bool hasCutLoopShort = false;
  /// See `AtomicOrder`. `runScript` then runs again, so this is false in what it returns.
  bool isOrderMisjudged = false;
};

/// Runs one block of the script. Whatever goes wrong becomes a diagnostic in the trace. A request to stop gives a
/// `limit` error.
ScriptRun runScript(SourceFile script, const ScriptOptions& options = {}, const std::stop_token& stop = {});

}  // namespace bankscope
