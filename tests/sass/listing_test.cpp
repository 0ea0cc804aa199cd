#include <map>
#include <sstream>

#include <gmock/gmock.h>

#include "analysis/report.h"
#include "model/cost.h"
#include "sass/assembly.h"
#include "support/files.h"

// NAME.profile has the offset and the wavefronts of each instruction that took any, copies and tensor cores aside.
// Nsight Compute 2025.3.1 counted them for one block, on an H100 80GB HBM3. The two kernels without a .cu file are a
// product of 64 × 64 and a transpose of 32 × 64, written in Triton.

namespace bankscope::test {
namespace {

using sass::Argument;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using Wavefronts = std::map<std::uint32_t, std::int64_t>;

std::string recorded(const std::string& name) { return contentsOf(dataPath("sass/" + name)); }

/// The launch that was profiled.
sass::KernelCall callOf(const std::string& kernel) {
  if (kernel == "bulk_copy") return {.block = {.x = 160}, .arguments = {{}, {}, Argument::of(6)}};
  if (kernel == "calls_and_tables") return {.block = {.x = 64}, .arguments = {{}, {}, Argument::of(3)}};
  if (kernel == "runtime_division") {
    return {.block = {.x = 192},
            .dynamicBytes = 8192,
            .arguments = {{}, {}, Argument::of(24), Argument::of(40), Argument::of(960)}};
  }
  return {.block = {.x = 128}, .arguments = {{}, {}, {}, Argument::of(128)}};
}

Trace traceOfText(const std::string& text, const sass::KernelCall& call) {
  const sass::Listing listing = sass::parseListing(text).value();
  return sass::runKernel(listing, listing.kernels.front(), call).trace;
}

Trace recordedTrace(const std::string& kernel, const std::string& arch = "sm_90") {
  return traceOfText(recorded(kernel + "." + arch + ".sass"), callOf(kernel));
}

Wavefronts predicted(const Trace& trace) {
  Wavefronts wavefronts;
  for (const TracedRequest& request : trace.requests) {
    const Site& site = trace.sites[request.site];
    if (site.op != Op::CpAsync)
      wavefronts[*site.pc] += costOf(trace.patterns[request.pattern], trace.launch.arch).wavefronts;
  }
  return wavefronts;
}

Wavefronts profiled(const std::string& kernel) {
  Wavefronts wavefronts;
  std::istringstream lines(recorded(kernel + ".profile"));
  for (std::uint32_t pc = 0; lines >> std::hex >> pc;) lines >> std::dec >> wavefronts[pc];
  return wavefronts;
}

std::int64_t totalOf(const Wavefronts& wavefronts) {
  std::int64_t total = 0;
  for (const auto& [pc, count] : wavefronts) total += count;
  return total;
}

TEST(SassListing, EveryInstructionTakesWhatTheProfilerCounted) {
  for (const char* kernel :
       {"bulk_copy", "calls_and_tables", "runtime_division", "wmma_tile", "triton_matmul", "triton_transpose"}) {
    const Trace trace = recordedTrace(kernel);
    EXPECT_TRUE(trace.complete) << kernel;
    EXPECT_EQ(predicted(trace), profiled(kernel)) << kernel;
    EXPECT_EQ(outcomeOf(reportOn(trace).diagnostics), Outcome::Done) << kernel;
  }
}

TEST(SassListing, OtherGpusRunTheSameAccesses) {
  for (const auto& [kernel, arch] :
       {std::pair{"calls_and_tables", "sm_75"}, {"runtime_division", "sm_80"}, {"runtime_division", "sm_120"}}) {
    const Trace trace = recordedTrace(kernel, arch);
    EXPECT_TRUE(trace.complete) << arch;
    EXPECT_EQ(smName(trace.launch.arch.capability), arch);
    EXPECT_EQ(totalOf(predicted(trace)), totalOf(profiled(kernel))) << arch;
  }
}

TEST(SassListing, WhatHasNoCostRuleIsListed) {
  EXPECT_THAT(recordedTrace("triton_matmul").uncosted,
              testing::AllOf(testing::SizeIs(2), testing::Each(Field(&UncostedInstruction::text, HasSubstr("HGMMA")))));
  EXPECT_THAT(recordedTrace("bulk_copy").diagnostics,
              testing::UnorderedElementsAre(Field(&Diagnostic::code, DiagnosticCode::RacesUnchecked),
                                            Field(&Diagnostic::code, DiagnosticCode::NotCosted)));
}

TEST(SassListing, ArraysTakeTheirNamesFromThePtxAndTheirShapesFromTheSource) {
  sass::KernelCall call = callOf("wmma_tile");
  call.declaredArrays = {{.name = "bs", .bytes = 8192, .elementType = "half", .elementBytes = 2, .extents = {64, 64}}};
  const Trace trace = traceOfText(recorded("wmma_tile.sm_90.sass"), call);
  ASSERT_THAT(trace.arrays, ElementsAre(Field(&SharedArray::name, "as"), Field(&SharedArray::name, "bs")));
  EXPECT_THAT(trace.arrays[0].extents, ElementsAre(4096));
  EXPECT_EQ(elementNameAt(trace.arrays[1], 8192 + 130), "bs[1][1]");
  EXPECT_THAT(trace.sites, testing::Each(Field(&Site::array, testing::Ne(std::nullopt))));
}

TEST(SassListing, AnInlinedInstructionLeadsToTheKernelsOwnLine) {
  const Trace trace = recordedTrace("calls_and_tables");
  const Location& inner = trace.sites.front().location;
  EXPECT_EQ(trace.sources.files[*inner.file].name, "calls_and_tables.cu");
  EXPECT_EQ(inner.line, 8);
  EXPECT_EQ(trace.sources.calls[inner.caller.value()].line, 12);
}

TEST(SassListing, AListingAsEditorsSaveItReadsTheSame) {
  std::string saved(byteOrderMark);
  for (const char c : recorded("runtime_division.sm_90.sass"))
    saved += c == '\n' ? std::string("\r\n") : std::string(1, c);
  EXPECT_TRUE(sass::isListing(saved));
  EXPECT_EQ(predicted(traceOfText(saved, callOf("runtime_division"))), profiled("runtime_division"));
}

TEST(SassListing, ACutListingIsRefusedOrGivesTheWholeOnesCount) {
  const std::string whole = recorded("calls_and_tables.sm_90.sass");
  for (std::size_t size = 0; size < whole.size(); size += whole.size() - size > 2000 ? 997 : 53) {
    const auto listing = sass::parseListing(whole.substr(0, size));
    if (!listing) continue;
    const Trace trace = sass::runKernel(*listing, listing->kernels.front(), callOf("calls_and_tables")).trace;
    EXPECT_EQ(predicted(trace), profiled("calls_and_tables")) << size;
    EXPECT_EQ(outcomeOf(trace.diagnostics), Outcome::Done) << size;
  }
}

TEST(SassListing, AListingOfAnotherKindIsNamed) {
  EXPECT_THAT(sass::parseListing("\n\tcode for sm_90\n\t\tFunction : k\n").error().message,
              HasSubstr("cuobjdump's listing"));
  EXPECT_THAT(sass::parseListing("\t.target\tsm_70\n").error().message, HasSubstr("it reads sm_75 to sm_121"));
  EXPECT_THAT(sass::parseListing("mov eax, 1\n").error().message, HasSubstr("not a listing that nvdisasm made"));
}

TEST(SassLimits, AShortListingCannotAskForGigabytes) {
  std::string text = ".target sm_90\n";
  for (int section = 0; section < 4000; ++section) text += ".section .nv.shared.k,\n.zero 1048576\n";
  EXPECT_EQ(sass::parseListing(text).error().code, DiagnosticCode::Limit);
}

}  // namespace
}  // namespace bankscope::test
