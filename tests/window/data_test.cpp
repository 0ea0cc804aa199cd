#include <QLineEdit>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>

#include <gmock/gmock.h>

#include "support/numpy.h"
#include "window/support/window_driver.h"
#include "window/support/write_file.h"

namespace bankscope {
namespace {

using test::WindowDriver;
using testing::HasSubstr;
using testing::StartsWith;

constexpr auto counting =
    "#pragma bankscope block(32)\n"
    "__global__ void k(const int* keys, int weight) {\n"
    "  __shared__ int bins[64];\n"
    "  bins[threadIdx.x] = bins[threadIdx.x + 32] = 0;\n"
    "  __syncthreads();\n"
    "  atomicAdd(&bins[keys[threadIdx.x]], weight);\n"
    "}\n";

TEST(DataPrompt, AReportThatLacksDataSaysSoAndOffersChoices) {
  WindowDriver user;
  user.paste(counting);
  EXPECT_THAT(user.verdict(), StartsWith("Not complete"));
  EXPECT_EQ(user.find<QLineEdit>("What does keys hold?").text(), "random(0, 63)");

  user.click("keys: All equal");
  EXPECT_THAT(user.text(), HasSubstr("data(keys, 0)"));
  EXPECT_EQ(user.lookFor("What does keys hold?"), nullptr);
  EXPECT_EQ(user.verdict(), "32-way conflict: 32 wavefronts where 1 would do, on this data");
}

TEST(DataPrompt, AFormulaIsTypedInPlace) {
  WindowDriver user;
  user.paste(counting);
  user.click("keys: Formula");
  user.type("i / 4");
  user.press(Qt::Key_Return);
  EXPECT_THAT(user.text(), HasSubstr("data(keys, i / 4)"));
  EXPECT_THAT(user.verdict(), StartsWith("4-way conflict"));
}

TEST(DataPrompt, AFileIsReadAgainWhenItChanges) {
  const QTemporaryDir folder;
  test::writeFile(folder.filePath("k.cu"), std::string("#pragma bankscope data(keys, \"keys.bin\")\n") + counting);
  test::writeFile(folder.filePath("keys.bin"), test::rawBytesOf(std::vector<int>(32, 5)));
  WindowDriver user({.file = folder.filePath("k.cu").toStdString()});
  EXPECT_THAT(user.verdict(), StartsWith("32-way conflict"));

  std::vector<int> halves(32, 5);
  std::ranges::fill(std::span(halves).first(16), 6);
  test::writeFile(folder.filePath("keys.bin"), test::rawBytesOf(halves));
  EXPECT_TRUE(QTest::qWaitFor(
      [&] { return user.session().latest()->written.report.totals[OpGroup::Atomic].wavefronts == 16; }));
  QSettings().clear();
}

}  // namespace
}  // namespace bankscope
