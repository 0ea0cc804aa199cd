#pragma once

#include "window/editor/code_editor.h"

namespace bankscope {

/// Edits an open header.
class HeaderEditor : public CodeEditor {
 public:
  HeaderEditor(Session& session, OpenHeaders::Header header);

  const OpenHeaders::Header& header() const { return header_; }

 protected:
  void takeText(std::string text) override { session_.headers().setText(*header_, std::move(text)); }

 private:
  Session& session_;
  OpenHeaders::Header header_;
};

}  // namespace bankscope
