#pragma once

#include <QProxyStyle>

namespace bankscope {

/// Fusion, but a click on a slider's track jumps there, and mnemonics are underlined only from Alt to the next click.
class AppStyle : public QProxyStyle {
 public:
  AppStyle();

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* returned) const override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void setUnderlining(bool underlining);

  bool underlining_ = false;
};

}  // namespace bankscope
