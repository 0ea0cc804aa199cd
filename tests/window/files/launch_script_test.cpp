#include "cli/support/command.h"
#include "window/files/window_on_files.h"

namespace bankscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Each warp stores in one wavefront, and loads in two.
constexpr auto projectSource = R"(// bankscope: block(32)
__global__ void k(float* out) {
  __shared__ float s[1024];
  s[threadIdx.x] = out[0];
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x * 2];
}
)";

class LaunchScripts : public test::WindowOnFiles {
 protected:
  void setBlock(const QString& shape) {
    user->click(user->find("Block"), {5, 5});
    control(Qt::Key_A);
    user->type(shape);
    user->press(Qt::Key_Return);
  }
  void writeListing() const {
    write("two.sass", test::contentsOf(test::sourcePath("tests/window/data/two_kernels.sass")));
  }
};

TEST_F(LaunchScripts, TakeTheSettingsAndLeaveTheSourceUntouched) {
  write("k.cu", projectSource);
  open("k.cu");
  setBlock("64");
  EXPECT_EQ(test::answering(QMessageBox::Cancel, [&] { control(Qt::Key_L); }), "");
  EXPECT_THAT(onDisk("k.bankscope.cu"), testing::EndsWith("#pragma bankscope block(64)\n#include \"k.cu\"\n"));
  EXPECT_THAT(tabs(), ElementsAre("k.bankscope.cu", "k.cu"));
  EXPECT_EQ(front(), "k.cu");
  EXPECT_EQ(header().marks().badgeAt(6), "2-way");
  EXPECT_EQ(wavefronts(), 2 * 3);

  setBlock("128");
  EXPECT_EQ(wavefronts(), 4 * 3);
  control(Qt::Key_S);
  EXPECT_THAT(onDisk("k.bankscope.cu"), HasSubstr("block(128)"));
  EXPECT_EQ(onDisk("k.cu"), projectSource);
}

TEST_F(LaunchScripts, ThatExistAreOpenedAndNotReplaced) {
  write("k.cu", projectSource);
  write("k.bankscope.cu", "#pragma bankscope block(96)\n#include \"k.cu\"\n");
  open("k.cu");
  control(Qt::Key_L);
  EXPECT_EQ(user->text(), "#pragma bankscope block(96)\n#include \"k.cu\"\n");
  EXPECT_EQ(wavefronts(), 3 * 3);
}

TEST_F(LaunchScripts, HoldTheSettingsOfMachineCodeForTheWindowAndTheCommands) {
  writeListing();
  user.emplace(io::WindowCall{.file = pathOf("two.sass"),
                              .options = {.settings = {{"kernel", "read_strided"}, {"block", "32"}, {"arg", "1, 8"}}}});
  control(Qt::Key_L);
  EXPECT_THAT(tabs(), ElementsAre("two.sass.bankscope.cu", "Machine code"));
  EXPECT_THAT(user->verdict(), testing::StartsWith("8-way"));
  user->clickTab("Code", 0);
  replaceAll("1, 8", "1, 4");
  EXPECT_THAT(user->verdict(), testing::StartsWith("4-way"));
  control(Qt::Key_S);

  const std::string script = pathOf("two.sass.bankscope.cu");
  const test::CommandResult result = test::runCommand({"analyze", script, "--json"});
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.out, testing::ContainsRegex("\"ways\": ?4"));
  EXPECT_THAT(test::runCommand({"kernels", script}).out, HasSubstr("read_strided"));
}

TEST_F(LaunchScripts, NameOnlyMachineCodeThatIsInTheirFolder) {
  writeListing();
  QDir(folder.path()).mkdir("below");
  for (const auto& [name, why] :
       {std::pair("../two.sass", "outside the script's folder"), {"gone.cubin", "is not there"}}) {
    write("below/k.cu", std::string("#include \"") + name + "\"\n");
    const test::CommandResult result = test::runCommand({"analyze", pathOf("below/k.cu")});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(why));
  }
}

}  // namespace
}  // namespace bankscope
