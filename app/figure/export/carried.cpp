#include "figure/export/carried.h"

#include <QBuffer>
#include <QImage>
#include <QImageReader>
#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>

#include "figure/names.h"

namespace bankscope {
namespace {

constexpr int format = 1;
constexpr const char* pngKeyword = "Bankscope";
constexpr const char* svgNamespace = "urn:bankscope:figure";

constexpr std::array choiceKeys{std::pair{"line", &RequestChoice::line}, std::pair{"site", &RequestChoice::site},
                                std::pair{"warp", &RequestChoice::warp}, std::pair{"step", &RequestChoice::step}};

/// The script is in base64, since it may be in any encoding and both formats tidy white space.
QString packed(const Carried& carried) {
  QJsonObject json{{"format", format},
                   {"script", QString::fromLatin1(QByteArray::fromStdString(carried.script).toBase64())},
                   {"view", QString::fromUtf8(nameIn(viewNames, carried.view))}};
  for (const auto& [key, member] : choiceKeys) {
    if (const std::optional<int> value = carried.request.*member) json[key] = *value;
  }
  return QString::fromLatin1(QJsonDocument(json).toJson(QJsonDocument::Compact));
}

tl::expected<Carried, std::string> unpacked(const QString& text) {
  if (text.isEmpty()) {
    return tl::unexpected<std::string>(
        "this picture carries no script: it was exported with --no-script, changed by another program, or is not "
        "Bankscope's");
  }
  const QJsonObject json = QJsonDocument::fromJson(text.toUtf8()).object();
  if (json["format"].toInt() > format) return tl::unexpected<std::string>("this picture was made by a newer Bankscope");
  const auto script =
      QByteArray::fromBase64Encoding(json["script"].toString().toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
  if (!json["script"].isString() || !script)
    return tl::unexpected<std::string>("the script in this picture is damaged");

  Carried carried{
      .script = script.decoded.toStdString(),
      .view = valueIn<ViewKind>(viewNames, json["view"].toString().toStdString()).value_or(ViewKind::Wavefronts)};
  for (const auto& [key, member] : choiceKeys) {
    if (json[key].isDouble()) carried.request.*member = json[key].toInt();
  }
  return carried;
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

QString textInPng(std::string_view bytes) {
  QBuffer buffer;
  buffer.setData(borrowed(bytes));
  return QImageReader(&buffer, "png").text(pngKeyword);
}

QString textInSvg(std::string_view bytes) {
  QXmlStreamReader xml(borrowed(bytes));
  while (!xml.atEnd()) {
    if (xml.readNext() == QXmlStreamReader::StartElement && xml.namespaceUri() == QLatin1String(svgNamespace)) {
      return xml.readElementText();
    }
  }
  return {};
}

}  // namespace

bool isPicture(std::string_view bytes) { return isPng(bytes) || isPdf(bytes) || isSvg(bytes); }

tl::expected<Carried, std::string> carriedBy(std::string_view bytes) {
  if (isPdf(bytes))
    return tl::unexpected<std::string>("this is a PDF, and only an exported PNG or SVG carries its script");
  return unpacked(isPng(bytes) ? textInPng(bytes) : textInSvg(bytes));
}

void embed(const Carried& carried, QImage& image) { image.setText(pngKeyword, packed(carried)); }

QString svgMetadata(const Carried& carried) {
  return QStringLiteral(R"(<metadata><figure xmlns="%1">%2</figure></metadata>)").arg(svgNamespace, packed(carried));
}

}  // namespace bankscope
