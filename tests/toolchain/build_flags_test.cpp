#include "toolchain/build_flags.h"

#include "toolchain/project.h"

namespace bankscope::test {
namespace {

TEST(BuildFlags, ComeFromTheFilesOwnCommandAsCMakeWritesIt) {
  Project project;
  const std::filesystem::path script = project.add("src/k.cu", "");
  project.add("build/includes.rsp", "-I\"../my include\" -isystem /opt/cutlass\n");
  project.tools.compileCommands = project.add("build/compile_commands.json", R"([
    {"directory": ".", "file": "../src/other.cu", "command": "nvcc -DOTHER -c ../src/other.cu"},
    {"directory": ".", "file": "../src/k.cu", "command":
     "/usr/bin/nvcc -DNAME=\\\"k\\\" -D FAST -DGONE -UGONE --options-file includes.rsp -O3 -std=c++20 -G -Xcompiler=-fPIC --maxrregcount 64 -x cu -c ../src/k.cu -o k.o"}])");
  project.tools.nvccOptions = {"-Xptxas -O1", "-I", "own"};
  const auto flags = toolchain::buildFlagsFor(script, project.tools);
  ASSERT_TRUE(flags);
  EXPECT_THAT(flags->includeFolders,
              testing::ElementsAre(project.path("build/./../my include"), "/opt/cutlass", "own"));
  std::string macros;
  for (const Definition& each : flags->definitions) macros += each.name + '=' + each.value + ' ';
  EXPECT_EQ(macros, "NAME=\"k\" FAST=1 ");
  EXPECT_THAT(flags->words, testing::ElementsAre("-std=c++20", "--maxrregcount=64", "-Xptxas", "-O1"));

  EXPECT_THAT(problemsOf(project.compile("lane", {}, "unlisted.cu")),
              testing::HasSubstr("has no command for this file"));
  project.add("build/compile_commands.json", "[{");
  EXPECT_THAT(problemsOf(project.compile("lane")), testing::HasSubstr("is not a JSON list"));
  project.add("build/compile_commands.json", std::string(100, '['));
  EXPECT_THAT(problemsOf(project.compile("lane")), testing::HasSubstr("limit of 32"));
}

}  // namespace
}  // namespace bankscope::test
