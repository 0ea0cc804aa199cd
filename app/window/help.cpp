#include "window/help.h"

#include <QApplication>
#include <QMessageBox>

namespace bankscope {
namespace {

constexpr auto keys = R"(<table cellpadding=3>
<tr><th align=left colspan=2>Looking</th></tr>
<tr><td>Hover, click</td><td>Light up a lane, bank or cell; keep it lit</td></tr>
<tr><td>← →</td><td>Go through the lanes</td></tr>
<tr><td>Wheel, + −, drag, 0</td><td>Zoom, pan and reset the Array view</td></tr>
<tr><th align=left colspan=2><br>Drawing</th></tr>
<tr><td>Click, sweep, Space</td><td>Place the next lane; on another, for a broadcast</td></tr>
<tr><td>Drag, Shift + arrows</td><td>Move a lane</td></tr>
<tr><td>Right-click, Delete</td><td>Switch lanes off</td></tr>
<tr><td>Arrows</td><td>Move the cursor</td></tr>
<tr><td>Backspace</td><td>Take back the last lane</td></tr>
<tr><td>N, Shift + N</td><td>Choose the next lane</td></tr>
<tr><td>C</td><td>Continue the pattern</td></tr>
<tr><td>Middle button</td><td>Pan the Array view</td></tr>
<tr><th align=left colspan=2><br>Presenting</th></tr>
<tr><td>Page Down, →, Space&nbsp;&nbsp;</td><td>Reveal, then serve the next wavefront</td></tr>
<tr><td>Page Up, ←</td><td>Take a wavefront back</td></tr>
<tr><td>B, full stop</td><td>Hide or show the answer</td></tr>
<tr><td>Esc</td><td>Leave</td></tr>
</table>)";

}  // namespace

void showKeys(QWidget& window) {
  QMessageBox(QMessageBox::NoIcon, "Keys and Gestures", keys, QMessageBox::Close, &window).exec();
}

void showAbout(QWidget& window) {
  QMessageBox::about(&window, "About Bankscope",
                     "<h3>Bankscope " + QApplication::applicationVersion() +
                         "</h3><p>See how CUDA shared memory serves a warp.</p>"
                         "<p>Built with Qt, QCustomPlot and QScintilla. The last two are under the GNU General Public "
                         "License, version 3, and so is this program.</p>");
}

}  // namespace bankscope
