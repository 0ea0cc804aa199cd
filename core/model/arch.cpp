#include "model/arch.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>

#include <fmt/format.h>

namespace bankscope {
namespace {

constexpr Generation generationOf(Capability capability) {
  switch (capability.majorVersion) {
    case 1:
      return Generation::Tesla;
    case 2:
      return Generation::Fermi;
    case 3:
      return Generation::Kepler;
    default:
      return Generation::Modern;
  }
}

struct Row {
  Capability capability;
  std::string_view family;
  std::string_view cards;
  int multiprocessorKib, blockKib, unit, threads, blocks;
};

constexpr Arch archFrom(const Row& row) {
  const Generation generation = generationOf(row.capability);
  const bool tesla = generation == Generation::Tesla;
  return {.capability = row.capability,
          .family = row.family,
          .cards = row.cards,
          .generation = generation,
          .capacity = {.multiprocessorBytes = row.multiprocessorKib * 1024,
                       .blockBytes = row.blockKib * 1024,
                       .allocationUnit = row.unit,
                       .reservedBytes = row.capability.majorVersion >= 8 ? 1024 : 0,
                       .multiprocessorThreads = row.threads,
                       .multiprocessorBlocks = row.blocks,
                       .blockThreads = tesla ? 512 : 1024},
          .banks = tesla ? 16 : 32};
}

constexpr std::array archs{
    archFrom({{1, 0}, "Tesla", "8800 GTX, G80", 16, 16, 512, 768, 8}),
    archFrom({{1, 1}, "Tesla", "9800 GT", 16, 16, 512, 768, 8}),
    archFrom({{1, 2}, "Tesla", "GT 240", 16, 16, 512, 1024, 8}),
    archFrom({{1, 3}, "Tesla", "GTX 280, C1060", 16, 16, 512, 1024, 8}),
    archFrom({{2, 0}, "Fermi", "GTX 480, GTX 580, C2050", 48, 48, 128, 1536, 8}),
    archFrom({{2, 1}, "Fermi", "GTX 460, GTX 560", 48, 48, 128, 1536, 8}),
    archFrom({{3, 0}, "Kepler", "GTX 680, K10", 48, 48, 256, 2048, 16}),
    archFrom({{3, 2}, "Kepler", "TK1", 48, 48, 256, 2048, 16}),
    archFrom({{3, 5}, "Kepler", "K20, K40, GTX 780", 48, 48, 256, 2048, 16}),
    archFrom({{3, 7}, "Kepler", "K80", 112, 48, 256, 2048, 16}),
    archFrom({{5, 0}, "Maxwell", "GTX 750", 64, 48, 256, 2048, 32}),
    archFrom({{5, 2}, "Maxwell", "GTX 980, GTX 970, M40", 96, 48, 256, 2048, 32}),
    archFrom({{5, 3}, "Maxwell", "TX1", 64, 48, 256, 2048, 32}),
    archFrom({{6, 0}, "Pascal", "P100", 64, 48, 256, 2048, 32}),
    archFrom({{6, 1}, "Pascal", "GTX 1080, GTX 1070, GTX 1060, P40, P4", 96, 48, 256, 2048, 32}),
    archFrom({{6, 2}, "Pascal", "TX2", 64, 48, 256, 2048, 32}),
    archFrom({{7, 0}, "Volta", "V100, Titan V", 96, 96, 256, 2048, 32}),
    archFrom({{7, 2}, "Volta", "Xavier", 96, 96, 256, 2048, 32}),
    archFrom({{7, 5}, "Turing", "T4, RTX 2080, RTX 2070, RTX 2060", 64, 64, 256, 1024, 16}),
    archFrom({{8, 0}, "Ampere", "A100, A30", 164, 163, 128, 2048, 32}),
    archFrom({{8, 6}, "Ampere", "RTX 3090, RTX 3080, RTX 3070, RTX 3060, A10, A40", 100, 99, 128, 1536, 16}),
    archFrom({{8, 7}, "Ampere", "Orin", 164, 163, 128, 1536, 16}),
    archFrom({{8, 8}, "Ampere", "", 100, 99, 128, 1536, 16}),
    archFrom({{8, 9}, "Ada", "RTX 4090, RTX 4080, RTX 4070, RTX 4060, L4, L40, L40S", 100, 99, 128, 1536, 24}),
    archFrom({{9, 0}, "Hopper", "H100, H200, GH200, H800", 228, 227, 128, 2048, 32}),
    archFrom({{10, 0}, "Blackwell", "B200, GB200, B100", 228, 227, 128, 2048, 32}),
    archFrom({{10, 3}, "Blackwell", "B300, GB300", 228, 227, 128, 2048, 32}),
    archFrom({{11, 0}, "Blackwell", "Thor", 228, 227, 128, 1536, 24}),
    archFrom({{12, 0}, "Blackwell", "RTX 5090, RTX 5080, RTX 5070, RTX 5060", 100, 99, 128, 1536, 24}),
    archFrom({{12, 1}, "Blackwell", "GB10", 100, 99, 128, 1536, 24}),
};

/// People write "RTX 4090", "rtx4090" and "RTX_4090" for the same card.
std::string folded(std::string_view name) {
  std::string result;
  for (const unsigned char c : name) {
    if (c != ' ' && c != '_' && c != '-') result += static_cast<char>(std::tolower(c));
  }
  return result;
}

bool isCardOf(const Arch& arch, const std::string& name) {
  return !name.empty() && name.find(',') == std::string::npos &&
         ("," + folded(arch.cards) + ",").find("," + name + ",") != std::string::npos;
}

bool answersTo(const Arch& arch, const std::string& name) {
  const std::string digits = fmt::format("{}{}", arch.capability.majorVersion, arch.capability.minorVersion);
  if (name == "sm" + digits || name == "compute" + digits || name == digits) return true;
  if (name == dottedName(arch.capability) || name == folded(arch.family)) return true;
  return isCardOf(arch, name);
}

std::optional<Arch> firstAnsweringTo(const std::string& name) {
  for (const Arch& arch : archs) {
    if (answersTo(arch, name)) return arch;
  }
  return std::nullopt;
}

/// Whether the name is one of the patterns, which have spaces between them. In those, '#' stands for any digit.
bool isAmong(std::string_view name, std::string_view patterns) {
  const auto fits = [](char c, char wanted) { return wanted == '#' ? c >= '0' && c <= '9' : c == wanted; };
  return std::ranges::any_of(std::views::split(patterns, ' '),
                             [&](const auto& pattern) { return std::ranges::equal(name, pattern, fits); });
}

/// A card's folded name without the words that change no capability: its brand, its memory and its form.
std::string modelIn(std::string_view name) {
  constexpr std::string_view noise =
      "nvidia geforce tesla jetson agx nx nano (nvgpu) ti super d laptop gpu with max q design generation sff server "
      "workstation edition pcie sxm sxm# nvl hbm# hbm#e dgxs fhhl ls collectors #gb ##gb ###gb ##g ###g";
  std::string model;
  while (!name.empty()) {
    const std::size_t length = std::min(name.find_first_of(" -_"), name.size());
    const std::string word = folded(name.substr(0, length));
    // What follows "MIG" is the share of the card.
    if (word == "mig") break;
    if (!isAmong(word, noise)) model += word;
    name.remove_prefix(std::min(length + 1, name.size()));
  }
  return model;
}

/// Cards beyond the well-known ones of `archs`. The first row that fits counts.
constexpr auto otherCards = std::to_array<std::pair<Capability, std::string_view>>({
    {{3, 5}, "k20c k20m k20x k20xm k40c k40m gtxtitan gtxtitanblack"},
    {{5, 0}, "m10 gtx950m gtx960m"},
    {{5, 2}, "m4 m6 m60 gtx950 gtx960 gtx970m gtx980m gtxtitanx quadrom#000"},
    {{6, 0}, "quadrogp100"},
    {{6, 1}, "gtx10#0 gt1030 titanxp titanx(pascal) p6 quadrop#00 quadrop##00"},
    {{7, 0}, "v100s quadrogv100"},
    {{7, 5}, "gtx16#0 titanrtx quadrortx#000 t4g t#00 t##00 quadrot#000"},
    {{8, 0}, "a800 a100x"},
    {{8, 6}, "rtx2050 rtx30#0 rtxa#00 rtxa##00 a2 a16 a10g a10m"},
    {{8, 9}, "rtx4050 rtx#00ada rtx###0ada l2 l20"},
    {{9, 0}, "h20 h203e"},
    {{12, 0}, "rtx5050 rtx5090d rtxpro#00 rtxpro##00 rtxpro#00blackwell rtxpro##00blackwell"},
});

std::optional<Arch> archOfCard(const std::string& model) {
  for (const Arch& arch : archs) {
    if (isCardOf(arch, model)) return arch;
  }
  const auto* found = std::ranges::find_if(otherCards, [&](const auto& row) { return isAmong(model, row.second); });
  return found == otherCards.end() ? std::nullopt : archOf(found->first);
}

}  // namespace

std::string dottedName(Capability capability) {
  return fmt::format("{}.{}", capability.majorVersion, capability.minorVersion);
}

std::string smName(Capability capability) {
  return fmt::format("sm_{}{}", capability.majorVersion, capability.minorVersion);
}

std::span<const Arch> allArchs() { return archs; }

const Arch& defaultArch() { return *std::ranges::find(archs, Capability{9, 0}, &Arch::capability); }

std::optional<Arch> archOf(Capability capability) {
  const auto found = std::ranges::find(allArchs(), capability, &Arch::capability);
  return found == allArchs().end() ? std::nullopt : std::optional(*found);
}

std::optional<Arch> archNamed(std::string_view name) {
  const std::string wanted = folded(name);
  if (auto arch = firstAnsweringTo(wanted)) return arch;
  if (auto arch = archOfCard(modelIn(name))) return arch;
  // From 9.0 a target may end in a letter: 'a' for one chip alone, 'f' for its family.
  if (!wanted.ends_with('a') && !wanted.ends_with('f')) return std::nullopt;
  std::optional<Arch> arch = firstAnsweringTo(wanted.substr(0, wanted.size() - 1));
  if (!arch || arch->capability.majorVersion < 9) return std::nullopt;
  arch->specific = wanted.ends_with('a');
  arch->familySpecific = wanted.ends_with('f');
  return arch;
}

Arch withBankBytes(Arch arch, int bankBytes) {
  if (arch.generation == Generation::Kepler) arch.bankBytes = bankBytes;
  return arch;
}

}  // namespace bankscope
