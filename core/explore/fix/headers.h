#pragma once

#include "explore/fix/fix.h"

namespace bankscope::fixing {

/// The analyzer, looking for headers in these folders too.
Analyzer lookingIn(std::span<const std::filesystem::path> folders, Analyzer analyzer);

/// A script with those headers pasted in that declare or access an array with conflicts. A fix is then found and proved
/// in one text, which has the kernel and its launches, and is cut apart again.
class PastedScript {
 public:
  /// There is none if no header is concerned, or if the pasted text does not do what the files do.
  static std::optional<PastedScript> of(const Analysis& analysis, const Analyzer& analyzer,
                                        const std::stop_token& stop);

  const Analysis& analysis() const { return analysis_; }
  const Analyzer& analyzer() const { return analyzer_; }

  /// Gives each fix its files, and has the advice name their lines.
  FixSearch inOwnFiles(FixSearch search) const;

 private:
  struct Header {
    SourceFile file;
    /// The whole line of its `#include`, and the lines that stand before and after its text in that line's place.
    std::string directive;
    std::string opening;
    std::string closing;
  };

  std::string paste(const Sources& sources, FileId file, std::vector<bool>& wanted);
  std::optional<std::vector<FileEdit>> cutApart(std::string text) const;
  std::string lineNameOf(int line) const;
  std::string withOwnLines(std::string_view sentence) const;

  SourceFile script_;
  /// A header comes after those that it includes.
  std::vector<Header> headers_;
  std::vector<std::filesystem::path> folders_;
  Analyzer analyzer_;
  Analysis analysis_;
};

}  // namespace bankscope::fixing
