#include "script/setup/settings.h"

#include <algorithm>
#include <limits>
#include <ranges>

#include <fmt/format.h>

#include "script/lex/lexer.h"
#include "script/preprocess/macros.h"
#include "script/setup/data_path.h"
#include "script/setup/formula.h"
#include "script/setup/parsed.h"
#include "trace/kernel_name.h"

namespace bankscope::script {
namespace {

constexpr std::int64_t largestInt = std::numeric_limits<std::int32_t>::max();

/// Reads one setting. Whatever is wrong with it is thrown as a `Fatal`.
class SettingReader {
 public:
  SettingReader(const Parsed& parsed, const SettingUse& use, Settings& settings, SettingsFor purpose)
      : parsed_(parsed), stream_(parsed.source.stream), use_(use), settings_(settings), purpose_(purpose) {}

  void read() {
    using Entry = std::pair<std::string_view, void (*)(SettingReader&)>;
    constexpr auto entries = std::to_array<Entry>({{"arch", by<&SettingReader::arch>},
                                                   {"block", by<&SettingReader::block>},
                                                   {"grid", by<&SettingReader::grid>},
                                                   {"block_index", by<&SettingReader::blockIndex>},
                                                   {"dynamic_smem", by<&SettingReader::dynamicBytes>},
                                                   {"kernel", by<&SettingReader::kernel>},
                                                   {"arg", by<&SettingReader::argument>},
                                                   {"data", by<&SettingReader::data>},
                                                   {"seed", by<&SettingReader::seed>},
                                                   {"buffer_bytes", by<&SettingReader::bufferBytes>},
                                                   {"element", by<&SettingReader::element>},
                                                   {"op", by<&SettingReader::op>},
                                                   {"bank_bytes", by<&SettingReader::bankBytes>},
                                                   {"long_bytes", by<&SettingReader::longBytes>},
                                                   {"slider", by<&SettingReader::slider>}});
    const auto* found = std::ranges::find(entries, use_.name.text, &Entry::first);
    if (found != entries.end()) {
      found->second(*this);
      return;
    }
    const auto names = listed(entries, &Entry::first);
    throw Fatal(DiagnosticCode::Setting, fmt::format("there is no such setting; there are {}", names), use_.name.range);
  }

  SourceRange range() const { return use_.arguments.empty() ? use_.name.range : stream_.rangeOf(use_.arguments); }

 private:
  template <auto Member>
  static void by(SettingReader& reader) {
    (reader.*Member)();
  }

  [[noreturn]] void fail(const std::string& message) const { throw Fatal(DiagnosticCode::Setting, message, range()); }

  std::vector<const Expr*> items(TokenSpan piece, std::size_t fewest, std::size_t most,
                                 std::string_view example) const {
    std::vector<const Expr*> found = parseList(parsed_.source, parsed_.program, piece);
    if (found.size() < fewest || found.size() > most) fail(fmt::format("expected {}", example));
    return found;
  }

  Value number(const Expr& expr) const {
    Reporter& reporter = parsed_.machine.reporter;
    const Value value = parsed_.evaluator.valueOf(expr);
    if (value.isUniform() && value.type->isArithmetic()) return Value::constant(value.type, value.bits);
    const Reason& reason = reporter.reasons[value.unknown];
    if (reason.cause != Cause::UndeclaredName)
      fail(fmt::format("'{}' is not a constant number", stream_.textOf(expr.span)));
    reporter.askFor({MissingOutline::Kind::Constant, reason.subject, stream_.rangeOf(reason.span)});
    fail(fmt::format("'{}' is not declared; {}", reason.subject, adviceToDefine(reason.subject)));
  }

  std::int64_t integer(const Expr& expr, std::int64_t lowest, std::int64_t highest) const {
    const Value value = number(expr);
    if (!value.type->isIntegral()) fail(fmt::format("'{}' is not an integer", stream_.textOf(expr.span)));
    if (value.signedAt(0) < lowest) fail(fmt::format("{} is too small; the least is {}", value.signedAt(0), lowest));
    if (value.signedAt(0) > highest) fail(fmt::format("{} is too large; the most is {}", value.signedAt(0), highest));
    return value.signedAt(0);
  }

  Dim3 dimensions(std::uint32_t lowest) const {
    std::array<std::uint32_t, 3> parts{lowest, lowest, lowest};
    const auto given = items(use_.expanded, 1, 3, "one to three numbers between commas, such as 32, 8");
    for (std::size_t at = 0; at < given.size(); ++at)
      parts[at] = static_cast<std::uint32_t>(integer(*given[at], lowest, largestInt));
    return {parts[0], parts[1], parts[2]};
  }

  int fourOrEight() const {
    const std::int64_t bytes = number(*items(use_.expanded, 1, 1, "4 or 8").front()).signedAt(0);
    if (bytes != 4 && bytes != 8) fail("expected 4 or 8");
    return static_cast<int>(bytes);
  }

  /// Splits the arguments at the first `,` or `=`. Returns the name before it as written, and the expanded tokens after
  /// it.
  std::pair<std::string, TokenSpan> nameAndRest(std::string_view example) {
    const auto separates = [](const Token& token) { return token.is(",") || token.is("="); };
    const auto written = std::ranges::find_if(use_.arguments, separates);
    const auto tokens = stream_.in(use_.expanded);
    const auto expanded = std::ranges::find_if(tokens, separates);
    if (written == use_.arguments.end() || expanded == tokens.end() || written == use_.arguments.begin())
      fail(fmt::format("expected {}", example));
    return {spell({use_.arguments.begin(), written}),
            {use_.expanded.begin + static_cast<std::uint32_t>(expanded - tokens.begin()) + 1, use_.expanded.end}};
  }

  void arch() {
    const std::optional<Arch> named = archOfSetting(use_, stream_);
    if (!named)
      fail(fmt::format("'{}' is no GPU that is known; give one from sm_10 to sm_121, or a name such as H100",
                       spell(use_.arguments)));
    settings_.arch = *named;
    settings_.isArchGiven = true;
  }

  void block() {
    const Dim3 shape = dimensions(1);
    if (const auto why = whyNoBlock(shape, settings_.arch)) fail(*why);
    settings_.block = shape;
  }

  void grid() {
    settings_.grid = dimensions(1);
    settings_.isGridKnown = true;
  }

  void blockIndex() {
    const Dim3 index = dimensions(0);
    const std::optional<Dim3>& all = settings_.grid;
    if (all && (index.x >= all->x || index.y >= all->y || index.z >= all->z)) {
      fail(fmt::format("block ({}, {}, {}) is outside the grid of {} x {} x {}", index.x, index.y, index.z, all->x,
                       all->y, all->z));
    }
    settings_.blockIndex = index;
  }

  void dynamicBytes() {
    settings_.dynamicBytes = integer(*items(use_.expanded, 1, 1, "a number of bytes").front(), 0, largestSize);
  }
  void bankBytes() { settings_.arch = withBankBytes(settings_.arch, fourOrEight()); }

  void longBytes() {
    if (purpose_ == SettingsFor::Compiler && fourOrEight() == 4) fail("nvcc on this system gives a long 8 bytes");
    parsed_.machine.types.setLongBytes(fourOrEight());
    parsed_.evaluator.resetFile();
    settings_.isLongGiven = true;
  }

  void kernel() {
    std::vector<Token> tokens(stream_.in(use_.expanded).begin(), stream_.in(use_.expanded).end());
    settings_.kernelText = spell(tokens);
    settings_.kernelRange = range();
    const KernelName name = KernelName::of(settings_.kernelText);
    settings_.namesInstance = name.templateArguments.has_value();
    if (name.parameters) tokens = tokensOf(name.instance());
    try {
      readInstance(tokens);
    } catch (const Fatal&) {
      if (purpose_ == SettingsFor::SourceReader || settings_.kernelText.empty()) throw;
      settings_.templateArguments.clear();
    }
  }

  /// The tokens are those of a flag, since they stand in no file.
  std::vector<Token> tokensOf(std::string text) {
    const auto piece = stream_.in(stream_.append(tokenize(stream_.keep(std::move(text)), flagFile)));
    return {piece.begin(), piece.end()};
  }

  void readInstance(const std::vector<Token>& tokens) {
    const auto open = std::ranges::find(tokens, "<", &Token::text);
    if (open == tokens.begin() || !std::prev(open)->isIdentifier() ||
        (open != tokens.end() && !tokens.back().is(">"))) {
      fail("expected a kernel's name, such as transpose or reduce<float, 256>");
    }
    settings_.kernel = std::prev(open)->text;
    if (open == tokens.end()) return;
    const std::span<const Token> list(std::next(open), std::prev(tokens.end()));
    try {
      for (const Expr* item : parseList(parsed_.source, parsed_.program, stream_.append(list)))
        settings_.templateArguments.push_back(templateArgument(*item));
      return;
    } catch (const Fatal&) {
      if (!contains(list, "<")) throw;
      settings_.templateArguments.clear();
    }
    // The parser takes `Border<float>` for a comparison if `Border` comes from a missing header.
    const KernelName name = KernelName::of(settings_.kernelText);
    if (!name.templateArguments) fail("expected a kernel's name, such as transpose or reduce<float, 256>");
    for (const std::string& text : *name.templateArguments) {
      const TokenSpan piece = stream_.append(tokensOf(text));
      const bool isUnseenTemplate = text.ends_with('>') && takesType() && !isDeclared(stream_.in(piece));
      settings_.templateArguments.push_back(
          isUnseenTemplate ? unknownType(piece) : templateArgument(*items(piece, 1, 1, "a type or a number").front()));
    }
  }

  /// Whether the next template argument must be a type.
  bool takesType() const {
    const std::size_t place = settings_.templateArguments.size();
    return std::ranges::any_of(parsed_.program.functions, [&](const Function& each) {
      const std::vector<TemplateParameter>& generic = each.descriptor().parameters;
      return each.name == settings_.kernel && place < generic.size() && generic[place].type == nullptr;
    });
  }

  /// Whether the script declares the template that these tokens begin with.
  bool isDeclared(std::span<const Token> tokens) const {
    const auto open = std::ranges::find(tokens, "<", &Token::text);
    return open != tokens.begin() && std::ranges::any_of(parsed_.program.symbols, [&](const Symbol& each) {
             return each.namesType() && each.name == std::prev(open)->text;
           });
  }

  Value unknownType(TokenSpan span) const {
    Machine& machine = parsed_.machine;
    return Value::ofType(
        machine.types.unknownFor(machine.reasons.because(Cause::Library, span, spell(stream_.in(span)))));
  }

  /// A type from a missing header does no harm until an address depends on it.
  Value templateArgument(const Expr& item) const {
    Value value = parsed_.evaluator.evaluate(item);
    if (value.role == Role::Type) return value;
    return value.type->kind == TypeKind::Unknown && takesType() ? unknownType(item.span) : number(item);
  }

  void argument() {
    constexpr std::string_view example = "a name and its value, such as n, 128";
    const auto [name, rest] = nameAndRest(example);
    const Expr& given = *items(rest, 1, 1, example).front();
    if (use_.arguments[1].is("[")) {
      elementOfBuffer(given);
    } else {
      supply(name, isNull(given) ? Value::constant(parsed_.machine.types.longLongType, 0) : number(given));
    }
  }

  static bool isNull(const Expr& expr) { return expr.kind == ExprKind::Literal && expr.text == "nullptr_t"; }

  void requireNameInScript(std::string_view name) const {
    if (use_.name.range.file == flagFile && purpose_ == SettingsFor::SourceReader &&
        !contains(stream_.in(parsed_.source.script), use_.arguments.front().text))
      fail(fmt::format("the script has nothing named '{}'", name));
  }

  void supply(const std::string& name, const Value& value) {
    ArgumentSetting setting{
        .name = name,
        .value = {.type = value.type, .bits = value.bits, .form = parsed_.machine.threads.freshSymbolic()},
        .range = range()};
    if (use_.arguments.front().isIdentifier()) {
      requireNameInScript(name);
    } else {
      readPlace(setting);
    }
    parsed_.evaluator.kernelArguments().supply(name, setting.value);
    settings_.arguments.push_back(std::move(setting));
  }

  /// Takes `arg(lengths[0], 256)`.
  void elementOfBuffer(const Expr& given) {
    const std::span<const Token> tokens = stream_.in(use_.expanded);
    const auto close = static_cast<std::uint32_t>(std::ranges::find(tokens, "]", &Token::text) - tokens.begin());
    const bool isOneElement =
        close > 2 && close + 1 < tokens.size() && (tokens[close + 1].is(",") || tokens[close + 1].is("="));
    if (!isOneElement) fail("expected one element and its value, such as lengths[0], 256");
    DataSetting setting{.name = std::string(tokens.front().text), .location = locationOf(range())};
    requireNameInScript(setting.name);
    setting.element = integer(*items({use_.expanded.begin + 2, use_.expanded.begin + close}, 1, 1, "an index").front(),
                              0, largestSize);
    takeFormula(setting, given);
  }

  void data() {
    constexpr std::string_view example = "a buffer and its contents, such as keys, i % 256 or keys, \"keys.npy\"";
    const auto [name, rest] = nameAndRest(example);
    const std::vector<const Expr*> given = items(rest, 1, 2, example);
    const Expr& contents = *given.back();
    if (isNull(contents) && name != "*") {
      supply(name, Value::constant(parsed_.machine.types.longLongType, 0));
      return;
    }
    ArgumentSetting named{.name = name};
    if (!use_.arguments.front().isIdentifier() && name != "*") readPlace(named);
    DataSetting setting{named.name, named.place, named.offset.value_or(0)};
    setting.location = locationOf(range());
    if (given.size() == 2) setting.type = elementTypeOf(*given.front());
    if (contents.kind != ExprKind::Opaque) {
      takeFormula(setting, contents);
      return;
    }
    if (contents.span.end != contents.span.begin + 1 || !contents.text.starts_with('"'))
      fail(fmt::format("expected {}", example));
    auto file = openNamedFile(parsed_, stream_.tokens[contents.span.begin], use_.name.range.file == flagFile);
    if (!file) fail(file.error());
    setting.contents = std::move(*file);
    settings_.data.push_back(std::move(setting));
  }

  ScalarType elementTypeOf(const Expr& given) const {
    const Value type = parsed_.evaluator.evaluate(given);
    const std::optional<ScalarType> scalar = type.role == Role::Type ? scalarTypeOf(*type.type) : std::nullopt;
    if (!scalar)
      fail(fmt::format("'{}' is no type of numbers; try int, uint8_t, half or float", stream_.textOf(given.span)));
    return *scalar;
  }

  void takeFormula(DataSetting& setting, const Expr& formula) {
    CompiledFormula compiled = compileFormula(parsed_, formula, settings_.seed, [&](const Expr& part) {
      // `keys.npy` without its quotes reads as a member of something undeclared.
      if (part.kind == ExprKind::Member && part.left->kind == ExprKind::Name && part.left->symbol == nullptr &&
          !(part.text == "x" || part.text == "y" || part.text == "z"))
        fail(fmt::format("a file's name goes in quotes: \"{}\"", stream_.textOf(formula.span)));
      return number(part);
    });
    setting.contents = std::move(compiled.formula);
    setting.isReal = compiled.isReal;
    setting.isZero = compiled.isZero;
    settings_.hasRandomData |= compiled.isRandom;
    settings_.data.push_back(std::move(setting));
  }

  void seed() {
    settings_.seed =
        integer(*items(use_.expanded, 1, 1, "a whole number").front(), 0, std::numeric_limits<std::int64_t>::max());
  }

  void bufferBytes() {
    constexpr std::string_view example = "a buffer and its bytes, such as out, 1 << 20";
    const auto [name, rest] = nameAndRest(example);
    ArgumentSetting named{.name = name};
    if (!use_.arguments.front().isIdentifier() && name != "*") readPlace(named);
    constexpr std::int64_t tebibyte = std::int64_t{1} << 40;
    settings_.bufferSizes.push_back(
        {named.name, named.place, named.offset.value_or(0), integer(*items(rest, 1, 1, example).front(), 1, tebibyte)});
  }

  /// Takes "3", or "0 + 16" for the bytes from 16 on of parameter 0.
  void readPlace(ArgumentSetting& setting) const {
    constexpr std::uint64_t mostParameterBytes = 32'764;
    const auto numberAt = [&](std::size_t at) {
      const std::optional<NumberLiteral> literal = numberSpelled(use_.arguments[at].text);
      if (use_.arguments[at].kind != TokenKind::Number || !literal || literal->isReal ||
          literal->integer > mostParameterBytes)
        fail("expected a name or a place, and its value, such as n, 128 or 3, 128");
      return static_cast<std::uint32_t>(literal->integer);
    };
    setting.place = numberAt(0);
    if (use_.arguments[1].is("+")) setting.offset = numberAt(2);
    const Token& next = use_.arguments[setting.offset ? 3 : 1];
    if (!next.is(",") && !next.is("=")) fail("expected a place and its value, such as 3, 128 or 0+16, 128");
    setting.name =
        setting.offset ? fmt::format("{}+{}", *setting.place, *setting.offset) : std::to_string(*setting.place);
  }

  void element() {
    constexpr std::uint64_t largest = 1024;
    const Expr& given = *items(use_.expanded, 1, 1, "a type, such as float4").front();
    const Type* type = parsed_.evaluator.typeOf(given);
    if (type->unknown != 0 || type->kind == TypeKind::Void)
      fail(
          fmt::format("'{}' is no type that is known; try char, half, float, double or float4", spell(use_.arguments)));
    if (type->size == 0 || type->size > largest)
      fail(fmt::format("an element takes 1 to {} bytes, and this one {}", largest, type->size));
    settings_.element = type;
    settings_.elementName = spell(use_.arguments);
    if (settings_.op == Op::Load) settings_.opRange = range();
  }

  void op() {
    std::optional<Op> named = opNamed(spell(use_.arguments));
    if (!named) named = opNamed(spell(stream_.in(use_.expanded)));
    const auto names = listed(allOps, [](Op each) { return nameOf(each); });
    if (!named) fail(fmt::format("'{}' is no operation; there are {}", spell(use_.arguments), names));
    settings_.op = *named;
    settings_.opRange = range();
  }

  void slider() {
    constexpr std::string_view example = "a constant and its range, such as PAD, 0, 8";

    const auto [name, rest] = nameAndRest(example);
    const auto bounds = items(rest, 2, 2, example);
    const SliderRange slide{integer(*bounds[0], -largestInt, largestInt), integer(*bounds[1], -largestInt, largestInt)};
    if (slide.from > slide.to) fail(fmt::format("the range from {} to {} is empty", slide.from, slide.to));
    auto& constants = parsed_.outline.constants;
    const auto constant = std::ranges::find(constants, name, &ConstantOutline::name);
    if (constant != constants.end()) constant->slider = slide;
    if (constant == constants.end() && !parsed_.source.definitions.contains(name) && parsed_.program.skipped.empty()) {
      fail(fmt::format("'{}' is not an integer constant or #define of this file", name));
    }
  }

  const Parsed& parsed_;
  TokenStream& stream_;
  const SettingUse& use_;
  Settings& settings_;
  SettingsFor purpose_;
};

void readOne(const Parsed& parsed, const SettingUse& use, Settings& settings, SettingsFor purpose) {
  SettingReader reader(parsed, use, settings, purpose);
  try {
    reader.read();
  } catch (const Fatal& fatal) {
    std::string name = spell({&use.name, 1});
    const bool isFlag = use.name.range.file == flagFile;
    if (isFlag) std::ranges::replace(name, '_', '-');
    const bool placed = fatal.range && fatal.range->end > 0 && !isFlag;
    parsed.error(fatal.code == DiagnosticCode::Limit ? fatal.code : DiagnosticCode::Setting,
                 fmt::format("{}{}: {}", isFlag ? "--" : "", name, fatal.what()),
                 placed ? *fatal.range : reader.range());
  }
}

/// The order in which settings are read. A few come first because others depend on them, as `block` does on `arch`.
int turnOf(const SettingUse& use) {
  constexpr std::array<std::string_view, 4> early{"long_bytes", "arch", "grid", "seed"};
  return static_cast<int>(std::ranges::find(early, use.name.text) - early.begin());
}

}  // namespace

Settings readSettings(const Parsed& parsed, SettingsFor purpose) {
  std::map<std::string_view, const SettingUse*> last;
  for (const SettingUse& use : parsed.source.settings) last[use.name.text] = &use;
  std::vector<const SettingUse*> inForce;
  for (const SettingUse& use : parsed.source.settings) {
    if (use.name.is("arg") || use.name.is("data") || use.name.is("buffer_bytes") ||
        (last[use.name.text] == &use && !use.name.is("slider")))
      inForce.push_back(&use);
  }
  std::ranges::stable_sort(inForce, {}, [](const SettingUse* use) { return turnOf(*use); });
  Settings settings;
  for (const SettingUse* use : inForce) readOne(parsed, *use, settings, purpose);
  return settings;
}

void readSliders(const Parsed& parsed) {
  Settings unused;
  for (const SettingUse& use : parsed.source.settings) {
    if (use.name.is("slider")) readOne(parsed, use, unused, SettingsFor::SourceReader);
  }
}

std::optional<std::string> whyNoBlock(Dim3 block, const Arch& arch) {
  constexpr std::uint32_t deepest = 64;
  const auto most = static_cast<std::uint32_t>(arch.capacity.blockThreads);
  if (block.x == 0 || block.y == 0 || block.z == 0) return "a block has at least one thread in each dimension";
  if (block.z > deepest) return fmt::format("a block is at most {} threads deep, and this one {}", deepest, block.z);
  if (block.x <= most && block.y <= most && block.volume() <= most) return std::nullopt;
  return fmt::format("a block has at most {} threads on {}, and this one has {:.0f}", most, smName(arch.capability),
                     1.0 * block.x * block.y * block.z);
}

}  // namespace bankscope::script
