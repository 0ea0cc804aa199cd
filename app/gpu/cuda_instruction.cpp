#include "gpu/cuda_instruction.h"

#include <QString>
#include <algorithm>
#include <cctype>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/request.h"

namespace bankscope {
namespace {

/// Formats `format` with each register number from 0 to `count` - 1, and joins the results.
std::string eachRegister(int count, std::string_view format, std::string_view separator = ", ") {
  std::vector<std::string> parts(count);
  for (int i = 0; i < count; ++i) parts[i] = fmt::format(fmt::runtime(format), i);
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string loading(const std::string& mnemonic, int registers) {
  return fmt::format("unsigned {};\nasm volatile(\"{} {{{}}}, [%{}];\" : {} : \"r\"(address));\nreturn {};",
                     eachRegister(registers, "v{}"), mnemonic, eachRegister(registers, "%{}"), registers,
                     eachRegister(registers, "\"=r\"(v{})"), eachRegister(registers, "v{}", " ^ "));
}

std::string storing(const std::string& mnemonic, int registers) {
  return fmt::format("asm volatile(\"{} [%0], {{{}}};\" ::\"r\"(address), \"r\"(threadIdx.x));\nreturn 0;", mnemonic,
                     eachRegister(registers, "%1"));
}

std::string exchanging(std::string_view mnemonic, int bytes, std::string_view values) {
  return fmt::format(
      "{0} old, value = threadIdx.x;\n"
      "asm volatile(\"{1} %0, [%1], {2};\" : \"={3}\"(old) : \"r\"(address), \"{3}\"(value));\nreturn old;",
      bytes == 8 ? "unsigned long long" : "unsigned", mnemonic, values, bytes == 8 ? 'l' : 'r');
}

std::string bodyOf(Op op, int bytes) {
  const int words = std::max(1, bytes / 4);
  const std::string type = words > 1 ? fmt::format("v{}.u32", words) : fmt::format("u{}", 8 * bytes);
  const std::string shape = fmt::format("sync.aligned.m8n8.x{}.shared.b16", matricesOf(op));
  switch (op) {
    case Op::Load:
      return loading("ld.volatile.shared." + type, words);
    case Op::Store:
      return storing("st.volatile.shared." + type, words);
    case Op::Atomic:
      return exchanging(bytes == 8 ? "atom.shared.exch.b64" : "atom.shared.add.u32", bytes, "%2");
    case Op::AtomicInc:
      return "asm volatile(\"red.shared.add.u32 [%0], 1;\" ::\"r\"(address));\nreturn 0;";
    case Op::AtomicCas:
      return exchanging(fmt::format("atom.shared.cas.b{}", 8 * bytes), bytes, "%2, %2");
    case Op::CpAsync:
      return fmt::format(
          "static __align__(128) char source[32][{0}];\n"
          "asm volatile(\"cp.async.ca.shared.global [%0], [%1], {0};\" ::\"r\"(address), "
          "\"l\"(source[threadIdx.x % 32]));\nreturn 0;",
          bytes);
    default:
      return groupOf(op) == OpGroup::Load ? loading("ldmatrix." + shape, matricesOf(op))
                                          : storing("stmatrix." + shape, matricesOf(op));
  }
}

}  // namespace

int targetNeededBy(Op op, int bytes) {
  const Capability first = firstWith(op, bytes);
  return archOf(first)->generation == Generation::Modern ? 10 * first.majorVersion + first.minorVersion : 0;
}

std::string instructionName(Op op, int bytes) {
  std::string name;
  bool startsWord = true;
  for (const char letter : nameOf(op)) {
    if (letter != '.') name += startsWord ? static_cast<char>(std::toupper(letter)) : letter;
    startsWord = letter == '.';
  }
  return matricesOf(op) > 0 ? name : name + std::to_string(bytes);
}

std::string instructionSource(Op op, int bytes) {
  std::string body = "    " + QString::fromStdString(bodyOf(op, bytes)).replace('\n', "\n    ").toStdString();
  const int since = targetNeededBy(op, bytes);
  if (since > 0) body = fmt::format("#if __CUDA_ARCH__ >= {}0\n{}\n#else\n    return 0;\n#endif", since, body);
  return fmt::format(
      "struct {} {{\n"
      "  static constexpr int bytes = {}, since = {};\n"
      "  static constexpr bool isVolatile = {};\n"
      "  static __device__ unsigned issue(unsigned address) {{\n{}\n  }}\n"
      "}};\n",
      instructionName(op, bytes), bytes, since, isLoadOrStore(op), body);
}

}  // namespace bankscope
