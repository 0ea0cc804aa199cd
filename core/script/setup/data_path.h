#pragma once

#include "script/setup/parsed.h"
#include "trace/data_file.h"

namespace bankscope::script {

/// Opens the file that a string in a `data` setting names. A flag may name any file, but a document only one in its own
/// folder or below, since documents are passed around. The error is worded as a diagnostic's message.
tl::expected<DataFile, std::string> openNamedFile(const Parsed& parsed, const Token& string, bool isFlag);

}  // namespace bankscope::script
