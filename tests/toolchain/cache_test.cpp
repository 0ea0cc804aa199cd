#include "toolchain/cache.h"

#include "toolchain/project.h"

namespace bankscope::test {
namespace {

using Strings = toolchain::Cache::Strings;

TEST(Cache, DropsWhatWasUsedLongestAgoAndNothingElse) {
  const Project project;
  const std::filesystem::path other = project.add("cache/notes.txt", std::string(5000, 'x'));
  const toolchain::Cache cache(project.path("cache"), 3500);
  const Strings value{std::string(1000, '\0'), "", "3:\n"};
  for (const char* key : {"a", "b", "c"}) {
    cache.keep({key}, value);
    QTest::qSleep(20);
  }
  EXPECT_EQ(cache.find({"a"}), value);
  QTest::qSleep(20);
  cache.keep({"d"}, value);
  EXPECT_EQ(cache.find({"b"}), std::nullopt);
  for (const char* key : {"a", "c", "d"}) EXPECT_EQ(cache.find({key}), value) << key;
  EXPECT_TRUE(std::filesystem::exists(other));
}

TEST(Cache, GivesNothingForAnotherKeyOrADamagedEntry) {
  const Project project;
  const toolchain::Cache cache(project.path("cache"));
  cache.keep({"ab", "c"}, {"value"});
  EXPECT_EQ(cache.find({"a", "bc"}), std::nullopt);
  const std::filesystem::path entry = std::filesystem::directory_iterator(project.path("cache"))->path();
  std::string bytes = contentsOf(entry);
  bytes.back() = 'E';
  std::ofstream(entry) << bytes;
  EXPECT_EQ(cache.find({"ab", "c"}), std::nullopt);
}

}  // namespace
}  // namespace bankscope::test
