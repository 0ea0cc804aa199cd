#include "figure/export/embedded_script.h"

#include <QBuffer>
#include <QImage>
#include <QImageReader>
#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>

namespace bankscope {
namespace {

constexpr int embeddedFormat = 1;
constexpr const char* pngKeyword = "Bankscope";
constexpr const char* svgNamespace = "urn:bankscope:figure";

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

ViewKind EmbeddedScript::view() const {
  for (const Panel panel : subject.panels) {
    if (const std::optional<ViewKind> kind = viewOf(panel)) return *kind;
  }
  return ViewKind::Wavefronts;
}

bool isPicture(std::string_view bytes) { return isPng(bytes) || isPdf(bytes) || isSvg(bytes); }

tl::expected<EmbeddedScript, std::string> embeddedScriptIn(std::string_view bytes) {
  if (isPdf(bytes))
    return tl::unexpected<std::string>("this is a PDF, and only an exported PNG or SVG carries its script");
  return unpacked(isPng(bytes) ? textInPng(bytes) : textInSvg(bytes));
}

void embed(const EmbeddedScript& embedded, QImage& image) { image.setText(pngKeyword, packed(embedded)); }

QString svgMetadata(const EmbeddedScript& embedded) {
  return QStringLiteral(R"(<metadata><figure xmlns="%1">%2</figure></metadata>)")
      .arg(svgNamespace, packed(embedded).toHtmlEscaped());
}

}  // namespace bankscope
