#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bankscope {

/// A setting from outside the text, spelled as in it: {"block", "32, 8"}, {"arg", "n, 128"}.
struct Setting {
  std::string name;
  std::string arguments;
};

/// -D NAME=VALUE
struct Definition {
  std::string name;
  std::string value;
};

/// What the command line adds to a script. It wins over the text, and of two for one name the later wins.
struct ScriptOptions {
  std::vector<Setting> settings;
  std::vector<Definition> definitions;
  std::vector<std::filesystem::path> includeFolders;
};

}  // namespace bankscope
