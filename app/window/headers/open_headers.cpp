#include "window/headers/open_headers.h"

#include <algorithm>
#include <filesystem>

#include "window/document/native_path.h"

namespace bankscope {

QString OpenHeader::title() const { return qtPath(std::filesystem::path(path).filename().string()); }

std::string OpenHeaders::pathOf(const std::string& name) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(name, ignored), ignored).string();
}

OpenHeaders::Header OpenHeaders::find(const std::string& name) const {
  const auto found = std::ranges::find(all_, pathOf(name), &OpenHeader::path);
  return found == all_.end() ? nullptr : *found;
}

std::vector<SourceFile> OpenHeaders::unsaved() const {
  std::vector<SourceFile> files;
  for (const Header& header : all_) {
    if (header->isModified()) files.push_back({header->path, header->saved.bytesOf(header->text)});
  }
  return files;
}

bool OpenHeaders::areModified() const { return std::ranges::any_of(all_, &OpenHeader::isModified); }

tl::expected<OpenHeaders::Header, std::string> OpenHeaders::open(const std::string& name) {
  if (Header header = find(name)) return header;
  const auto file = scriptAt(qtPath(name));
  if (!file) return tl::unexpected(file.error());
  if (file->embedded) return tl::make_unexpected("this is a picture");
  auto header = std::make_shared<OpenHeader>(OpenHeader{.path = pathOf(name)});
  header->saved.set(file->script.text);
  header->text = *header->saved.text;
  all_.push_back(header);
  emit opened(header);
  return header;
}

void OpenHeaders::recover(const std::string& path, std::string_view bytes, const QByteArray& version) {
  if (find(path)) return;
  const auto header = std::make_shared<OpenHeader>(OpenHeader{.path = pathOf(path), .wasEdited = true});
  header->saved.set(bytes);
  header->text = *std::exchange(header->saved.text, std::nullopt);
  if (const auto file = scriptAt(qtPath(path))) header->saved.text = withoutByteOrderMark(file->script.text);
  header->saved.knownVersion = version;
  all_.push_back(header);
  emit opened(header);
  emit changed();
}

void OpenHeaders::setText(OpenHeader& header, std::string text) {
  if (text == header.text) return;
  header.text = std::move(text);
  header.wasEdited |= header.isModified();
  emit changed();
}

void OpenHeaders::close(const Header& header) {
  const auto found = std::ranges::find(all_, header);
  if (found == all_.end()) return;
  const Header last = std::move(*found);
  all_.erase(found);
  emit closed(last);
  if (last->isModified()) emit changed();
}

void OpenHeaders::closeAll() {
  for (const Header& header : std::exchange(all_, {})) emit closed(header);
}

}  // namespace bankscope
