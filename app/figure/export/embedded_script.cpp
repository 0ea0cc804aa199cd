#include "figure/export/embedded_script.h"

#include <QBuffer>
#include <QImage>
#include <QImageReader>
#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>
#include <QtEndian>

#include "figure/export/gif.h"

namespace bankscope {
namespace {

constexpr int embeddedFormat = 1;
constexpr const char* pngKeyword = "Bankscope";
constexpr const char* gifPrefix = "Bankscope ";
constexpr const char* svgNamespace = "urn:bankscope:figure";
/// The largest script takes two thirds of this in base64.
constexpr std::size_t packedBytesLimit = std::size_t{4} << 20;

/// The JSON keys here and in `packed` are named after the flags of `render` that take the same values.
constexpr std::array choiceKeys{std::pair{"site", &RequestChoice::site}, std::pair{"warp", &RequestChoice::warp},
                                std::pair{"step", &RequestChoice::step}};

/// The script is stored in base64, since it may be in any encoding and both PNG and SVG normalise white space.
QString packed(const EmbeddedScript& embedded) {
  const FigureSubject& subject = embedded.subject;
  QJsonObject json{{"format", embeddedFormat},
                   {"script", QString::fromLatin1(QByteArray::fromStdString(embedded.script).toBase64())},
                   {"view", QString::fromStdString(spelling(subject.panels))}};
  for (const auto& [key, member] : choiceKeys) {
    if (const std::optional<int> value = subject.request.*member) json[key] = *value;
  }
  if (subject.fix) json["fix"] = *subject.fix;
  if (subject.change) json["change"] = QString::fromStdString(spelling(*subject.change));
  if (subject.variation) json["vary"] = QString::fromStdString(spelling(*subject.variation));
  // Release 1.0 drew every request as written, and used "compiled" for the sweep alone. The request's reading therefore
  // has a key of its own.
  if (subject.request.reading == ReadingKind::Compiled) json["reading"] = "compiled";
  if (subject.compiledSweep) json["compiled"] = true;
  return QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
}

/// A field that cannot be read keeps its default, since the script is still worth opening without it.
FigureSubject subjectIn(const QJsonObject& json) {
  const auto textOf = [&](const char* key) { return json[key].toString().toStdString(); };
  FigureSubject subject;
  if (const auto panels = parsePanels(textOf("view"))) subject.panels = *panels;
  for (const auto& [key, member] : choiceKeys) {
    if (json[key].isDouble()) subject.request.*member = json[key].toInt();
  }
  if (const int fix = json["fix"].toInt(); fix > 0) subject.fix = fix;
  if (const auto change = parseChange(textOf("change"))) subject.change = *change;
  if (const auto variation = parseVariation(textOf("vary"))) subject.variation = *variation;
  if (textOf("reading") == "compiled") subject.request.reading = ReadingKind::Compiled;
  subject.compiledSweep = json["compiled"].toBool();
  return subject;
}

tl::expected<EmbeddedScript, std::string> unpacked(const QString& text) {
  if (text.isEmpty()) {
    return tl::unexpected<std::string>(
        "this picture carries no script: it was exported with --no-script, changed by another program, or is not "
        "Bankscope's");
  }
  if (std::cmp_greater(text.size(), packedBytesLimit))
    return tl::unexpected<std::string>("the script in this picture is larger than the limit of 2 MiB");
  const QJsonObject json = QJsonDocument::fromJson(text.toUtf8()).object();
  if (json["format"].toInt() > embeddedFormat)
    return tl::unexpected<std::string>("this picture was made by a newer Bankscope");
  const auto script =
      QByteArray::fromBase64Encoding(json["script"].toString().toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
  if (!json["script"].isString() || !script)
    return tl::unexpected<std::string>("the script in this picture is damaged");
  return EmbeddedScript{script.decoded.toStdString(), subjectIn(json)};
}

QByteArray borrowed(std::string_view bytes) {
  return QByteArray::fromRawData(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

bool isPng(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1A\n"); }
bool isPdf(std::string_view bytes) { return bytes.starts_with("%PDF-"); }

bool isSvg(std::string_view bytes) {
  constexpr std::size_t prologueBytes = 4096;
  QXmlStreamReader xml(borrowed(bytes.substr(0, prologueBytes)));
  return xml.readNextStartElement() && xml.name() == u"svg";
}

/// Qt unpacks every text in a PNG, each of which may grow a thousandfold. So it is handed only the image's heading and
/// the one text that matters.
QString textInPng(std::string_view bytes) {
  constexpr std::size_t signatureBytes = 8;
  constexpr std::size_t frameBytes = 12;
  const std::string keyword = pngKeyword + std::string(1, '\0');
  std::string heading(bytes.substr(0, signatureBytes));
  std::string_view text;
  for (bytes.remove_prefix(signatureBytes); bytes.size() >= frameBytes && text.empty();) {
    const std::string_view chunk = bytes.substr(0, frameBytes + qFromBigEndian<quint32>(bytes.data()));
    const std::string_view kind = chunk.substr(4, 4);
    if (kind == "IHDR" || kind == "PLTE") heading += chunk;
    if ((kind == "tEXt" || kind == "zTXt" || kind == "iTXt") && chunk.substr(8).starts_with(keyword)) text = chunk;
    bytes.remove_prefix(chunk.size());
  }
  QBuffer buffer;
  buffer.setData(QByteArray::fromStdString(heading.append(text).append(4, '\0').append("IDAT")));
  const QString found = QImageReader(&buffer, "png").text(pngKeyword);
  // A text that cannot be unpacked is damaged, and not absent.
  return found.isEmpty() && !text.empty() ? QString(pngKeyword) : found;
}

/// Only the one element is parsed, since the rest may be of any size. An editor may have given it a prefix.
QString textInSvg(std::string_view bytes) {
  if (bytes.find(svgNamespace) == std::string_view::npos) return {};
  constexpr std::string_view name = "figure";
  for (std::size_t at = bytes.find(name); at != std::string_view::npos; at = bytes.find(name, at + 1)) {
    const std::string_view before = bytes.substr(at - std::min<std::size_t>(at, 64), std::min<std::size_t>(at, 64));
    if (!before.ends_with('<') && !before.ends_with(':')) continue;
    const std::size_t open = before.find_last_of("<> \"'/:", before.size() - (before.ends_with(':') ? 2 : 1));
    if (open == std::string_view::npos || before[open] != '<') continue;
    std::string_view content = bytes.substr(at, packedBytesLimit + 1024);
    content.remove_prefix(std::min(content.find('>') + 1, content.size()));
    content = content.substr(0, content.find("</"));
    if (content.size() > packedBytesLimit) return QString::fromLatin1(QByteArrayView(content));
    if (content.find('<') != content.find("<![CDATA[")) return {};
    QXmlStreamReader xml("<a>" + borrowed(content) + "</a>");
    return xml.readNextStartElement() ? xml.readElementText() : QString();
  }
  return {};
}

}  // namespace

ViewKind EmbeddedScript::view() const {
  for (const Panel panel : subject.panels) {
    if (const std::optional<ViewKind> kind = viewOf(panel)) return *kind;
  }
  return ViewKind::Wavefronts;
}

bool isPicture(std::string_view bytes) { return isPng(bytes) || isPdf(bytes) || isGif(bytes) || isSvg(bytes); }

tl::expected<EmbeddedScript, std::string> embeddedScriptIn(std::string_view bytes) {
  if (isPdf(bytes))
    return tl::unexpected<std::string>("this is a PDF, and only an exported PNG, SVG or GIF carries its script");
  if (isGif(bytes)) return unpacked(QString::fromStdString(gifCommentAfter(gifPrefix, bytes).value_or("")));
  return unpacked(isPng(bytes) ? textInPng(bytes) : textInSvg(bytes));
}

void embed(const EmbeddedScript& embedded, QImage& image) { image.setText(pngKeyword, packed(embedded)); }

QString svgMetadata(const EmbeddedScript& embedded) {
  return QStringLiteral(R"(<metadata><figure xmlns="%1">%2</figure></metadata>)")
      .arg(svgNamespace, packed(embedded).toHtmlEscaped());
}

std::string gifComment(const EmbeddedScript& embedded) { return gifPrefix + packed(embedded).toStdString(); }

}  // namespace bankscope
