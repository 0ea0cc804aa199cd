#include "io/link.h"

#include <QUrl>
#include <QUrlQuery>
#include <array>

#include <fmt/format.h>
#include <zlib.h>

#include "figure/export/subject.h"

namespace bankscope::io {
namespace {

constexpr int linkFormat = 1;
constexpr std::size_t linkedScriptBytesLimit = 256 << 10;
/// Safari takes no address much longer than this.
constexpr std::size_t fragmentBytesLimit = 64 << 10;

/// In the order of `LinkedLesson::Source`.
constexpr std::array lessonKeys{"lesson", "exercise", "course"};
constexpr std::array requestKeys{std::pair{"line", &RequestChoice::line}, std::pair{"site", &RequestChoice::site},
                                 std::pair{"warp", &RequestChoice::warp}, std::pair{"step", &RequestChoice::step}};
constexpr auto alphabet = QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals;

tl::unexpected<std::string> scriptTooLarge() {
  return tl::unexpected(fmt::format("a link holds a script of at most {} KiB", linkedScriptBytesLimit >> 10));
}

std::string packedScript(const std::string& script) {
  uLongf size = compressBound(script.size());
  QByteArray bytes(static_cast<qsizetype>(size), '\0');
  compress2(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(script.data()), script.size(),
            Z_BEST_COMPRESSION);
  return bytes.left(static_cast<qsizetype>(size)).toBase64(alphabet).toStdString();
}

tl::expected<std::string, std::string> unpackedScript(const QString& text) {
  const QByteArray bytes = QByteArray::fromBase64(text.toLatin1(), alphabet);
  std::string script(linkedScriptBytesLimit, '\0');
  uLongf size = script.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(script.data()), &size,
                                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  if (status == Z_BUF_ERROR) return scriptTooLarge();
  if (status != Z_OK) return tl::unexpected<std::string>("the link is cut off or damaged; copy all of it again");
  script.resize(size);
  return script;
}

}  // namespace

bool isLink(std::string_view text) {
  return (text.starts_with("https://") || text.starts_with("http://")) && text.find('#') != std::string_view::npos;
}

bool namesOtherFiles(const Analysis& analysis) {
  return !analysis.written.trace.sources.includes().empty() || !analysis.outline.dataFiles.empty();
}

tl::expected<std::string, std::string> fragmentOf(const Link& link) {
  std::string fragment = fmt::format("v={}", linkFormat);
  const auto add = [&](std::string_view key, const auto& value) { fragment += fmt::format("&{}={}", key, value); };
  if (link.lesson) {
    add(lessonKeys[static_cast<std::size_t>(link.lesson->source)],
        QByteArray::fromStdString(link.lesson->name).toPercentEncoding().toStdString());
  }
  if (link.script) {
    if (link.script->size() > linkedScriptBytesLimit) return scriptTooLarge();
    add("script", packedScript(*link.script));
  }
  for (const auto& [key, member] : requestKeys) {
    if (const std::optional<int> value = link.request.*member) add(key, *value);
  }
  if (link.request.reading == ReadingKind::Compiled) add("reading", "compiled");
  if (link.draws) add("draw", 1);
  // This comes last, since a chat program would leave out a "-" or "_" that ended the script.
  if (link.view) add("view", nameIn(panelNames, panelOf(*link.view)));
  if (fragment.size() <= fragmentBytesLimit) return fragment;
  return tl::unexpected(fmt::format("the link would be longer than the limit of {} KiB", fragmentBytesLimit >> 10));
}

tl::expected<std::string, std::string> addressOf(const Link& link, std::string_view base) {
  const QUrl page(QString::fromUtf8(QByteArrayView(base)).trimmed());
  if (!page.isValid() || page.host().isEmpty() || (page.scheme() != "https" && page.scheme() != "http"))
    return tl::unexpected<std::string>("the page's address must begin with https:// or http://, and name a host");
  return fragmentOf(link).map(
      [&](const std::string& fragment) { return page.toEncoded(QUrl::RemoveFragment).toStdString() + '#' + fragment; });
}

tl::expected<Link, std::string> linkIn(std::string_view address) {
  address.remove_prefix(address.find('#') + 1);
  // A link in a sentence is often copied with the punctuation after it.
  address = address.substr(0, address.find_last_not_of(".,;)>\"' \r\n") + 1);
  if (address.size() > fragmentBytesLimit)
    return tl::unexpected(fmt::format("the link is longer than the limit of {} KiB", fragmentBytesLimit >> 10));
  const QUrlQuery fields(QString::fromUtf8(QByteArrayView(address)).replace("&amp;", "&"));
  const auto textOf = [&](const char* key) { return fields.queryItemValue(key, QUrl::FullyDecoded); };
  if (textOf("v").toInt() > linkFormat) return tl::unexpected<std::string>("the link was made by a newer Bankscope");

  Link link;
  if (fields.hasQueryItem("script")) {
    auto script = unpackedScript(textOf("script"));
    if (!script) return tl::unexpected(script.error());
    link.script = std::move(*script);
  }
  for (std::size_t at = 0; at < lessonKeys.size(); ++at) {
    if (fields.hasQueryItem(lessonKeys[at]))
      link.lesson = {static_cast<LinkedLesson::Source>(at), textOf(lessonKeys[at]).toStdString()};
  }
  // A field that cannot be read is left out, since the script is still worth opening without it.
  for (const auto& [key, member] : requestKeys) {
    bool isNumber = false;
    if (const int value = textOf(key).toInt(&isNumber); isNumber && value >= 0) link.request.*member = value;
  }
  if (textOf("reading") == "compiled") link.request.reading = ReadingKind::Compiled;
  link.draws = textOf("draw") == "1";
  if (const auto panel = valueIn<Panel>(panelNames, textOf("view").toStdString())) link.view = viewOf(*panel);
  return link;
}

}  // namespace bankscope::io
