#include "window/teaching/lesson_text.h"

#include <QBuffer>
#include <QDir>
#include <QImageReader>
#include <QPainter>
#include <QScrollBar>
#include <QSvgRenderer>
#include <QTextBlock>
#include <set>

#include "lessons/glossary.h"
#include "window/document/native_path.h"

namespace bankscope {
namespace {

constexpr qint64 pictureBytesLimit = 16 << 20;

QTextCharFormat themed(QTextCharFormat format, int pixels, const Theme& theme) {
  format.clearProperty(QTextFormat::FontSizeAdjustment);
  format.clearProperty(QTextFormat::FontPointSize);
  const bool code = format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies);
  if (code) format.setFontFamilies({codeFont(pixels).family()});
  format.setProperty(QTextFormat::FontPixelSize, code ? pixels - 1 : pixels);
  if (format.isAnchor()) {
    format.setForeground(theme.neededText);
    format.setFontUnderline(!format.anchorHref().startsWith("do:"));
  }
  return format;
}

/// Qt's own formatting of Markdown has cramped lines and huge headings.
void styleBlock(const QTextBlock& block, int pixels, const Theme& theme) {
  QTextCursor cursor(block);
  QTextBlockFormat format = block.blockFormat();
  const int heading = format.headingLevel();
  const bool isCode = format.hasProperty(QTextFormat::BlockCodeFence);
  const bool endsCode = isCode && !block.next().blockFormat().hasProperty(QTextFormat::BlockCodeFence);
  const bool hasPicture = block.text().contains(QChar::ObjectReplacementCharacter);
  format.setLineHeight(isCode || hasPicture ? 100 : 118, QTextBlockFormat::ProportionalHeight);
  format.setTopMargin(heading > 1 ? 12 : 0);
  format.setBottomMargin(heading > 1 ? 3 : 9 * int{!isCode || endsCode});
  format.setNonBreakableLines(false);
  if (hasPicture) format.setAlignment(Qt::AlignHCenter);
  cursor.setBlockFormat(format);
  for (const QTextLayout::FormatRange& range : block.textFormats()) {
    cursor.setPosition(block.position() + range.start);
    cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
    cursor.setCharFormat(themed(range.format, heading == 1 ? pixels * 4 / 3 : pixels - int{isCode}, theme));
  }
}

/// The first use of each term is dotted, to show that the pointer brings up its meaning.
void markTerms(const QTextBlock& block, std::set<const Term*>& marked, const Theme& theme) {
  QTextCharFormat dotted;
  dotted.setUnderlineStyle(QTextCharFormat::DotLine);
  dotted.setUnderlineColor(theme.muted);
  for (const TermInText& each :
       block.blockFormat().headingLevel() > 0 ? std::vector<TermInText>() : termsIn(block.text())) {
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + static_cast<int>(each.start));
    cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor, static_cast<int>(each.length));
    const QTextCharFormat own = cursor.charFormat();
    if (!own.isAnchor() && !own.hasProperty(QTextFormat::FontFamilies) && marked.insert(each.term).second)
      cursor.mergeCharFormat(dotted);
  }
}

/// Lessons are passed around, so one must not show a file from outside its folder.
tl::expected<QByteArray, QString> pictureBytes(const QString& folder, const QUrl& name) {
  const QFileInfo info(QDir(folder), name.path());
  if (!name.isRelative() || folder.isEmpty()) return tl::unexpected<QString>("is not in the lesson's folder");
  if (!info.isFile()) return tl::unexpected<QString>("was not found");
  if (!info.canonicalFilePath().startsWith(QFileInfo(folder).canonicalFilePath() + '/'))
    return tl::unexpected<QString>("is not in the lesson's folder");
  QFile file(info.filePath());
  if (file.size() > pictureBytesLimit) return tl::unexpected<QString>("is larger than the limit of 16 MiB");
  if (!file.open(QIODevice::ReadOnly)) return tl::unexpected<QString>("cannot be read");
  return file.readAll();
}

/// A drawing fills the room, and its `currentColor` is that of the text. Any other picture is only ever made smaller.
tl::expected<QImage, QString> pictureOf(QByteArray bytes, bool isDrawing, QSize room, double density,
                                        const Theme& theme) {
  QImage image;
  if (isDrawing) {
    QSvgRenderer drawing(bytes.replace("currentColor", theme.text.name().toLatin1()));
    if (!drawing.isValid() || drawing.defaultSize().isEmpty())
      return tl::unexpected<QString>("is no SVG that can be drawn");
    image =
        QImage(drawing.defaultSize().scaled(room * density, Qt::KeepAspectRatio), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    drawing.render(&painter);
  } else {
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer);
    reader.setAutoTransform(true);
    image = reader.read();
    if (image.isNull()) return tl::unexpected<QString>("is no PNG, JPEG or SVG that can be read");
    image = image.scaled(room.boundedTo(image.size()) * density, Qt::KeepAspectRatio, Qt::SmoothTransformation);
  }
  image.setDevicePixelRatio(density);
  return image;
}

QImage noteInPlaceOfPicture(const QString& text, int width, double density, const Theme& theme) {
  QImage image(QSize(width, 44) * density, QImage::Format_ARGB32_Premultiplied);
  image.setDevicePixelRatio(density);
  image.fill(theme.idle);
  QPainter painter(&image);
  painter.setFont(textFont(12));
  painter.setPen(theme.muted);
  painter.drawText(QRect(6, 0, width - 12, 44), Qt::AlignCenter | Qt::TextWordWrap, text);
  return image;
}

}  // namespace

LessonText::LessonText(const Session& session, const QString& accessibleName) : session_(session) {
  setAccessibleName(accessibleName);
  setFrameShape(QFrame::NoFrame);
  setOpenLinks(false);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  document()->setDocumentMargin(16);
  connect(&session, &Session::themeChanged, this, &LessonText::typeset);
}

void LessonText::present(QString markdown, std::filesystem::path folder) {
  markdown_ = std::move(markdown);
  folder_ = std::move(folder);
  typeset();
}

void LessonText::setTextPixels(int pixels) {
  if (std::exchange(pixels_, pixels) != pixels) typeset();
}

void LessonText::typeset() {
  const int scrolled = verticalScrollBar()->value();
  // Clearing also drops the pictures, which were made for another size or theme.
  document()->clear();
  document()->setMarkdown(
      markdown_, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) | QTextDocument::MarkdownNoHTML);
  std::set<const Term*> marked;
  QTextCursor edit(document());
  edit.beginEditBlock();
  for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
    styleBlock(block, pixels_, session_.theme());
    markTerms(block, marked, session_.theme());
  }
  edit.endEditBlock();
  moveCursor(QTextCursor::Start);
  verticalScrollBar()->setValue(scrolled);
}

QVariant LessonText::loadResource(int /*type*/, const QUrl& name) {
  // The room does not depend on the scroll bar, which a picture's size may bring about.
  const QSize room = QSize(width() - 48, height() - 10 * pixels_).expandedTo({100, 100});
  const auto picture = pictureBytes(qtPath(folder_.string()), name).and_then([&](QByteArray bytes) {
    return pictureOf(std::move(bytes), name.path().endsWith(".svg", Qt::CaseInsensitive), room, devicePixelRatioF(),
                     session_.theme());
  });
  if (picture) return *picture;
  return noteInPlaceOfPicture("The picture " + name.toDisplayString() + ' ' + picture.error() + '.', room.width(),
                              devicePixelRatioF(), session_.theme());
}

void LessonText::resizeEvent(QResizeEvent* event) {
  QTextBrowser::resizeEvent(event);
  if (std::exchange(typesetSize_, size()) != size() && markdown_.contains("![")) typeset();
}

}  // namespace bankscope
