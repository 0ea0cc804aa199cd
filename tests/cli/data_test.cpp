#include <QTemporaryDir>
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "cli/support/command.h"
#include "support/files.h"
#include "support/numpy.h"

namespace bankscope {
namespace {

using nlohmann::json;
using testing::HasSubstr;

template <class Element>
std::string multiplesOf(int stride, std::size_t count = 32) {
  std::vector<Element> elements(count);
  for (std::size_t at = 0; at < count; ++at) elements[at] = static_cast<Element>(at * stride);
  return test::rawBytesOf(elements);
}

/// A kernel in a folder below the temporary one, which stores at the indices in `keys`.
class DataFiles : public testing::Test {
 protected:
  std::string add(const std::string& name, const std::string& bytes) const {
    const std::filesystem::path path = folder_.filePath("project").toStdString() + '/' + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path.string();
  }

  test::CommandResult run(const std::string& setting, const std::vector<std::string>& flags = {}) const {
    std::vector<std::string> arguments{
        "analyze",
        add("k.cu",
            "#pragma bankscope block(32) " + setting +
                "\n__global__ void k(const short* keys) { __shared__ int s[1024];\ns[keys[threadIdx.x]] = 0; }")};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return test::runCommand(arguments);
  }

  /// For a power of two, that is the stride of the keys.
  int wavefronts(const std::string& setting, std::vector<std::string> flags = {}) const {
    flags.emplace_back("--json");
    const json site = json::parse(run(setting, flags).out).at("sites").at(0);
    EXPECT_EQ(site.at("data_dependent"), true);
    return site.at("wavefronts");
  }

  std::string refusalOf(const std::string& name, const std::string& bytes) const {
    add(name, bytes);
    const test::CommandResult result = run("data(keys, \"" + name + "\")");
    EXPECT_EQ(result.status, 2);
    return result.err;
  }

 private:
  QTemporaryDir folder_;
};

TEST_F(DataFiles, GiveTheirElements) {
  add("raw.bin", multiplesOf<std::int16_t>(2));
  add("sets/same.npy", test::numpyFile("<i2", "(4, 8)", multiplesOf<std::int16_t>(4)));
  add("wide.npy", test::numpyFile("<i8", "(32,)", multiplesOf<std::int64_t>(8)));
  EXPECT_EQ(wavefronts(R"(data(keys, "raw.bin"))"), 2);
  EXPECT_EQ(wavefronts(R"(data(keys, "sets/same.npy"))"), 4);
  EXPECT_EQ(wavefronts(R"(data(keys, "sets\same.npy"))"), 4);
  EXPECT_EQ(wavefronts(R"(data(0, "wide.npy"))"), 8);
}

TEST_F(DataFiles, AFlagTakesAFormulaOrAnyFile) {
  EXPECT_EQ(wavefronts("data(keys, i)", {"--data", "keys=i*4.f"}), 4);
  EXPECT_EQ(wavefronts("", {"--data", "0:uint16_t=i*16"}), 16);
  EXPECT_EQ(wavefronts("", {"--data", "*=i>=0?2*i:0"}), 2);
  EXPECT_EQ(wavefronts("", {"--data", "keys=" + add(R"(../a "b"), c\d.bin)", multiplesOf<std::int16_t>(8))}), 8);
}

TEST_F(DataFiles, ADocumentNamesNoneOutsideItsFolder) {
  const std::string outside = add("../keys.bin", multiplesOf<std::int16_t>(1));
  std::filesystem::create_symlink(outside, add("inside", "") + ".bin");
  for (const std::string& name :
       {std::string("../keys.bin"), std::string("sets/../../keys.bin"), outside, std::string("inside.bin")}) {
    const test::CommandResult result = run("data(keys, \"" + name + "\")");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("outside the script's folder")) << name;
  }
}

TEST_F(DataFiles, ABadOneGetsAMessageWithThePlace) {
  const std::string keys = multiplesOf<std::int16_t>(1);
  const std::string whole = test::numpyFile("<i2", "(32,)", keys);
  EXPECT_THAT(run(R"(data(keys, "none.npy"))").err, HasSubstr("k.cu:1:34: error: data: 'none.npy' cannot be read"));
  EXPECT_THAT(refusalOf("a.npy", whole.substr(0, whole.size() - 4)), HasSubstr("it holds 30 of its 32 elements"));
  EXPECT_THAT(refusalOf("a.npy", whole.substr(0, 40)), HasSubstr("cut off in its header"));
  EXPECT_THAT(refusalOf("a.npy", keys), HasSubstr("is not a NumPy file"));
  EXPECT_THAT(refusalOf("a.npy", test::numpyFile("<f4", "(32,)", multiplesOf<float>(1))),
              HasSubstr("holds float, and 'keys' is of int16_t"));
  EXPECT_THAT(refusalOf("a.npy", test::numpyFile(">i2", "(32,)", keys)), HasSubstr("big-endian"));
  EXPECT_THAT(refusalOf("a.npy", test::numpyFile("<U4", "(4,)", keys)), HasSubstr("no plain numbers"));
  EXPECT_THAT(refusalOf("a.npy", test::numpyFile("<i2", "(4, 8)", keys, "True")), HasSubstr("Fortran order"));
  EXPECT_THAT(refusalOf("a.npy", test::numpyFile("<i4", "(32,)", multiplesOf<int>(40'000))),
              HasSubstr("element 1 of 'a.npy' is 40000"));
  EXPECT_THAT(refusalOf("a.bin", keys + "x"), HasSubstr("no whole number of int16_t"));
  EXPECT_THAT(refusalOf("a.txt", std::string(64, '1')), HasSubstr("is text"));
  EXPECT_THAT(refusalOf("a.csv", "1,2\n"), HasSubstr("would be read as raw bytes"));
  EXPECT_THAT(refusalOf("a.bin", multiplesOf<std::int16_t>(1, 20)),
              HasSubstr("k.cu:3:3: error: this reads element 20 of 'keys', and 'a.bin' has 20 elements"));
}

TEST(PredictCopies, GivesTheWavefrontsAndSectorsThatTheProfilerCounted) {
  const std::filesystem::path path = test::dataPath("measured/h100-copies.jsonl");
  std::istringstream records(test::contentsOf(path));
  std::istringstream predictions(test::runCommand({"predict", path.string()}).out);
  int exact = 0;
  for (std::string record, line; std::getline(records, record) && std::getline(predictions, line);) {
    const json given = json::parse(record);
    const json predicted = json::parse(line);
    EXPECT_EQ(predicted.contains("estimate"), given.at("cache") == "ca");
    if (given.at("cache") == "ca") continue;
    for (const char* key : {"wavefronts", "sectors"})
      EXPECT_EQ(predicted.at(key), given.at("measured").at(key)) << given.at("id");
    ++exact;
  }
  EXPECT_EQ(exact, 701);
}

TEST(PredictCopies, AreVerifiedOnOneGpuOnly) {
  const std::string gemm = test::dataPath("copies/gemm.cu").string();
  EXPECT_EQ(json::parse(test::runCommand({"analyze", gemm, "--json"}).out).at("evidence"), "verified");
  EXPECT_EQ(json::parse(test::runCommand({"analyze", gemm, "--json", "--arch", "sm_89"}).out).at("evidence"),
            "assumed");
}

}  // namespace
}  // namespace bankscope
