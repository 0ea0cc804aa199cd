#include "toolchain/cubin.h"

#include <algorithm>
#include <cstring>

#include <elf.h>

namespace bankscope::toolchain {
namespace {

/// The bit of `st_other` that makes a function a kernel.
constexpr unsigned char cudaEntry = 0x10;

bool fitsIn(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset;
}

/// The records that start every `stride` bytes.
template <class Record>
std::vector<Record> recordsIn(std::string_view bytes, std::size_t stride = sizeof(Record)) {
  std::vector<Record> records(bytes.size() / stride);
  for (std::size_t at = 0; at < records.size(); ++at) std::memcpy(&records[at], &bytes[at * stride], sizeof(Record));
  return records;
}

/// The contents are empty for a section that lies outside the file.
std::string_view contentsOf(const Elf64_Shdr& section, std::string_view bytes) {
  return fitsIn(bytes, section.sh_offset, section.sh_size) ? bytes.substr(section.sh_offset, section.sh_size) : "";
}

/// The index of the symbol whose address is put into this variable, or 0.
std::size_t symbolHeldBy(const Elf64_Sym& variable, std::span<const Elf64_Shdr> sections, std::string_view bytes) {
  for (const Elf64_Shdr& section : sections) {
    if ((section.sh_type != SHT_REL && section.sh_type != SHT_RELA) || section.sh_info != variable.st_shndx) continue;
    const std::size_t stride = section.sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
    for (const Elf64_Rel& relocation : recordsIn<Elf64_Rel>(contentsOf(section, bytes), stride)) {
      if (relocation.r_offset == variable.st_value) return ELF64_R_SYM(relocation.r_info);
    }
  }
  return 0;
}

}  // namespace

Result<Cubin> readCubin(std::string bytes) {
  const auto damaged = [] { return failure(DiagnosticCode::Io, "this cubin is cut off or damaged"); };
  const std::string_view file = bytes;
  if (file.size() < sizeof(Elf64_Ehdr)) return damaged();
  const Elf64_Ehdr header = recordsIn<Elf64_Ehdr>(file.substr(0, sizeof(Elf64_Ehdr))).front();
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || !fitsIn(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)) ||
      !fitsIn(file, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr)))
    return damaged();
  const auto sections = recordsIn<Elf64_Shdr>(file.substr(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
  // Some of CUDA's own types of section have no bytes in the file.
  const auto isCut = [&](const Elf64_Shdr& each) {
    return each.sh_type < SHT_LOPROC && each.sh_type != SHT_NOBITS && !fitsIn(file, each.sh_offset, each.sh_size);
  };
  const auto table = std::ranges::find(sections, Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
  if (std::ranges::any_of(sections, isCut) || table == sections.end() || table->sh_link >= sections.size())
    return damaged();

  // The flags hold the GPU's number, such as 90. Version 8 of the format moved it to their second byte.
  const int gpu = static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xFF);
  Cubin cubin{.capability = {gpu / 10, gpu % 10}};
  const std::string_view names = contentsOf(sections[table->sh_link], file);
  const auto symbols = recordsIn<Elf64_Sym>(contentsOf(*table, file));
  std::size_t marked = 0;
  std::size_t nameBytes = 0;
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    const Elf64_Sym& symbol = symbols[index];
    const std::size_t end = names.find('\0', symbol.st_name);
    if (end == std::string_view::npos) return damaged();
    const std::string_view name = names.substr(symbol.st_name, end - symbol.st_name);
    // Without a bound, symbols that all share one long name would take quadratic time and room.
    if (nameBytes += name.size(); nameBytes > 4 * file.size()) return damaged();
    if (name == kernelMark && marked == 0) marked = symbolHeldBy(symbol, sections, file);
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || (symbol.st_other & cudaEntry) == 0 || symbol.st_shndx == SHN_UNDEF)
      continue;
    cubin.kernels.emplace_back(name);
    cubin.symbolIndices.push_back(index);
  }
  const auto found = std::ranges::find(cubin.symbolIndices, marked);
  if (found != cubin.symbolIndices.end()) cubin.marked = cubin.kernels[found - cubin.symbolIndices.begin()];
  cubin.bytes = std::move(bytes);
  return cubin;
}

}  // namespace bankscope::toolchain
