#include "toolchain/triton.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <fmt/format.h>

#include "toolchain/bytes.h"

namespace bankscope::toolchain {

Result<void> takeTritonLaunch(const std::filesystem::path& file, MachineCode& code) {
  constexpr std::uintmax_t largest = std::uintmax_t{1} << 20;
  constexpr int mostWarps = 32;
  const std::filesystem::path path = std::filesystem::path(file).replace_extension(".json");
  std::string bytes = bytesOf(path, largest, "").value_or("");
  // The key is looked for in UTF-16 too, so that such a file is not passed over in silence.
  const std::optional<std::string> notText = whyNotText(bytes);
  std::erase(bytes, '\0');
  // A file of that name may well be something else, such as a saved report.
  if (bytes.find("\"num_warps\"") == std::string::npos) return {};
  if (notText) return failure(DiagnosticCode::Io, fmt::format("{}: {}", path.string(), *notText));
  const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(bytes)).object();
  if (json.contains("name") && json["name"].toString().toStdString() != code.kernel().symbol) return {};
  const int warps = json["num_warps"].toInt();
  const int shared = json["shared"].toInt(-1);
  if (warps < 1 || warps > mostWarps || shared < 0) {
    return failure(
        DiagnosticCode::Io,
        fmt::format("{} is not as Triton writes it, with whole numbers for num_warps and shared", path.string()));
  }
  code.block = Dim3{.x = static_cast<std::uint32_t>(warps * warpLanes)};
  code.dynamicBytes = shared;
  return {};
}

}  // namespace bankscope::toolchain
