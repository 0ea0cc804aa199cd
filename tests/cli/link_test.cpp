#include "io/link.h"

#include <QByteArray>
#include <random>

#include <gmock/gmock.h>

#include "cli/support/command.h"
#include "support/files.h"

namespace bankscope::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr auto linkBase = "https://example.org/bankscope/";

/// Python's zlib and base64 made this link, as docs/browser.md describes the format.
std::string linkOfFormatOne() {
  const std::string line = contentsOf(dataPath("formats/link-1.txt"));
  return line.substr(0, line.size() - 1);
}

std::string printedLink(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"link", "--base", linkBase});
  const CommandResult result = runCommand(arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

TEST(Link, OfFormatOneOpensWhole) {
  const io::Link expected{.script = "#pragma bankscope block(64)\ntid < 32 ? lane : lane * 4\n",
                          .view = ViewKind::Memory,
                          .request = {.site = 0, .warp = 1, .step = 0}};
  EXPECT_EQ(io::linkIn(linkOfFormatOne()), expected);
  EXPECT_THAT(runCommand({"analyze", linkOfFormatOne()}).out, StartsWith("4-way"));
}

TEST(Link, SurvivesMailAndChat) {
  const std::string link = linkOfFormatOne();
  const QByteArray escaped = QByteArray::fromStdString(link).replace("&", "&amp;");
  for (const std::string& pasted :
       {link + ".", "<" + link + ">", link + ")\r\n", link + "&utm=1", escaped.toStdString()})
    EXPECT_EQ(io::linkIn(pasted), io::linkIn(link)) << pasted;
}

TEST(Link, HoldsAnyBytesAndTheFlags) {
  const std::string script = "// \xE9 & # % + \"\r\nconstexpr int S = 1;\r\nlane * S";
  EXPECT_EQ(io::linkIn(printedLink({"-e", script}))->script, script);
  const std::string link = printedLink({"-e", script, "-D", "S=8", "--block", "64", "--warp", "1", "--view", "bits"});
  EXPECT_THAT(link, testing::MatchesRegex("https://example.org/bankscope/#v=1&[-_&=a-zA-Z0-9]*&view=bits\n"));
  EXPECT_EQ(io::linkIn(link)->request.warp, 1);
  EXPECT_THAT(runCommand({"analyze", link}).out, StartsWith("8-way conflict: 16 wavefronts"));
}

TEST(Link, NamesALesson) {
  EXPECT_EQ(printedLink({"--lesson", "strides"}), std::string(linkBase) + "#v=1&lesson=strides\n");
  EXPECT_EQ(printedLink({"--course", "a&b é"}), std::string(linkBase) + "#v=1&course=a%26b%20%C3%A9\n");
  for (const char* file : {"03-tiles", "ours/03-tiles.md"})
    EXPECT_EQ(printedLink({"--course", file}), std::string(linkBase) + "#v=1&course=tiles\n");
  EXPECT_EQ(io::linkIn("#course=a%26b%20%C3%A9")->lesson->name, "a&b é");
}

TEST(Link, ThatCannotBeReadIsRefusedWithTheReason) {
  const auto refusalOf = [](const std::string& link) {
    const CommandResult result = runCommand({"analyze", link});
    EXPECT_EQ(result.status, 2);
    return result.err;
  };
  const std::string link = linkOfFormatOne();
  for (std::size_t cut = link.find("script=") + 7; cut < link.find("&site"); ++cut)
    EXPECT_THAT(refusalOf(link.substr(0, cut)), HasSubstr("cut off")) << cut;
  EXPECT_THAT(refusalOf("https://example.org/#v=2&script=x"), HasSubstr("newer Bankscope"));
  EXPECT_THAT(refusalOf("https://example.org/#top"), HasSubstr("holds no script"));
  // qCompress writes zlib's format after a length of four bytes.
  const QByteArray bomb = qCompress(QByteArray(40 << 20, ' '), 9).mid(4).toBase64(QByteArray::Base64UrlEncoding);
  EXPECT_THAT(refusalOf("https://example.org/#script=" + bomb.toStdString()), HasSubstr("at most 256 KiB"));
  EXPECT_THAT(refusalOf("https://example.org/#script=" + std::string(70'000, 'A')), HasSubstr("limit of 64 KiB"));
}

TEST(Link, ThatCouldNotBeOpenedIsNotMade) {
  const auto refusalOf = [](const std::vector<std::string>& arguments, const std::string& input = "") {
    const CommandResult result = runCommand(arguments, input);
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(result.out, "");
    return result.err;
  };
  EXPECT_THAT(refusalOf({"link", "-e", "lane"}), HasSubstr("--base"));
  EXPECT_THAT(refusalOf({"link", "-e", "lane", "--base", "javascript:alert(1)"}), HasSubstr("https://"));
  EXPECT_THAT(refusalOf({"link", "--lesson", "nope", "--base", linkBase}), HasSubstr("no lesson 'nope'"));
  EXPECT_THAT(refusalOf({"link", dataPath("sass/wmma_tile.sm_90.sass"), "--base", linkBase}),
              HasSubstr("machine code"));
  EXPECT_THAT(refusalOf({"link", "-", "--base", linkBase}, "lane" + std::string(256 << 10, ' ')), HasSubstr("256 KiB"));
  std::string noise = "lane // ";
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
  while (noise.size() < 100'000) noise += static_cast<char>('a' + random() % 26);
  EXPECT_THAT(refusalOf({"link", "-", "--base", linkBase}, noise), HasSubstr("64 KiB"));
}

}  // namespace
}  // namespace bankscope::test
