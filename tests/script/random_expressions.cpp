// Writes seeded random integer expressions as C++ rows: the text, and a function that the compiler makes of it.

#include <array>
#include <fstream>
#include <random>
#include <string>

#include <fmt/format.h>

namespace {

class Generator {
 public:
  std::string expression(int depth) {
    if (depth == 0) return below(3) == 0 ? literal() : pick(std::array{"lane", "threadIdx.x", "(lane - 16)"});
    const std::string a = expression(depth - 1);
    const std::string b = expression(static_cast<int>(below(depth)));
    switch (below(8)) {
      case 0:
        return fmt::format("{}({})", pick(std::array{"-", "~", "!", "+"}), a);
      case 1:
        return fmt::format("({})({})", pick(types), a);
      // Dividing by 0 or -1, and shifting too far, have no defined result.
      case 2:
        return fmt::format("({}) {} ((({}) & 0x7E) {})", a, pick(std::array{"/", "%"}), b,
                           pick(std::array{"+ 1", "- 129"}));
      case 3:
        return fmt::format("(({}) {} (({}) & 31))", a, pick(std::array{"<<", ">>"}), b);
      case 4:
        return fmt::format("({} ? {} : {})", expression(depth / 2), a, b);
      // Without brackets, so that precedence decides.
      case 5:
        return fmt::format("({} {} {})", a, pick(std::array{"<", ">", "<=", ">=", "==", "!=", "&&", "||"}), b);
      default:
        return fmt::format("{} {} {}", a, pick(std::array{"+", "-", "*", "&", "|", "^"}), b);
    }
  }

 private:
  static constexpr std::array types{"bool",     "signed char", "unsigned char",     "short", "unsigned short", "int",
                                    "unsigned", "long long",   "unsigned long long"};

  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

  template <std::size_t Count>
  std::string pick(const std::array<const char*, Count>& choices) {
    return choices[below(Count)];
  }

  std::string literal() {
    const std::uint64_t shift = 1 + below(63);
    const std::uint64_t value = random_() >> shift;
    const std::string suffix = pick(std::array{"", "", "u", "ll", "ull"});
    return below(2) == 0 ? fmt::format("{}{}", value, suffix) : fmt::format("{:#x}{}", value, suffix);
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): every build is to test the same expressions.
  std::mt19937_64 random_{1};
};

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the build, as it should.
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ofstream out(argv[1]);
  out << "#include \"script/compiled_expressions.h\"\n\nconst std::vector<CompiledExpression> compiledExpressions{\n";
  Generator generator;
  for (int count = 0; count < 1000; ++count) {
    out << fmt::format("{{\"{0}\", [](int lane, ThreadIndex threadIdx) -> unsigned long long {{ return {0}; }}}},\n",
                       generator.expression(1 + count % 5));
  }
  out << "};\n";
  return out.flush() ? 0 : 1;
}
