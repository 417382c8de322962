#include "load/expression_parser.h"
#include "load/value.h"
#include "project.h"

using namespace vegbake::test;

namespace {

/// The program as words, or the fault.
std::string postfix(const std::string& text) {
    const std::vector<std::string> operations = split_words(
        "? ? neg not abs sqrt floor sin cos exp log + - * / ^ min max < <= > >= == != and or clamp mix "
        "smoothstep");
    std::vector<std::string> names;
    const ParsedExpression parsed = parse_expression(text, [&](std::string_view name, std::size_t) {
        names.emplace_back(name);
        return static_cast<FieldId>(names.size() - 1);
    });
    if (parsed.fault) return fmt::format("{}: {}", parsed.fault->offset, parsed.fault->what);
    std::string words;
    for (const Instruction& step : parsed.expression.program) {
        words += words.empty() ? "" : " ";
        words += step.operation == Operation::constant ? fmt::format("{}", step.constant)
                 : step.operation == Operation::field
                     ? names[step.field]
                     : operations.at(static_cast<std::size_t>(step.operation));
    }
    return words;
}

Range range_of(const std::string& text) {
    const World world =
        Project().load(R"("fields": {"a": ")" + text + R"(", "n": {"noise": 9}}, "species": {})");
    return field_named(world, "a").range;
}

}  // namespace

TEST_CASE("operators bind as in arithmetic") {
    CHECK(postfix("a - b - c * d / 2") == "a b - c d * 2 / -");
    CHECK(postfix("-a ^ 2 * b") == "a 2 ^ neg b *");
    CHECK(postfix("a ** -b ^ c") == "a b c ^ neg ^");
    CHECK(postfix("a < 1 or b >= 2 and not c == 3") == "a 1 < b 2 >= c 3 == not and or");
    CHECK(postfix("!a&&b||c!=(d<=125e-3)") == "a not b and c d 0.125 <= != or");
    CHECK(postfix("a\xc2\xa0<\xe3\x80\x80\x34") == "a 4 <");
    CHECK(postfix("order+notch-.5") == "order notch + 0.5 -");
    CHECK(postfix("'dry grass' * 草") == "dry grass 草 *");
}

TEST_CASE("functions take their arguments in order") {
    CHECK(postfix("min(a, b, c)") == "a b min c min");
    CHECK(postfix("smoothstep(1, 2, abs(a)) + pow(a, 2)") == "1 2 a abs smoothstep a 2 ^ +");
    CHECK(postfix("clamp(a, 0, 1) * mix(a, b, 0.5)") == "a 0 1 clamp a b 0.5 mix *");
}

TEST_CASE("a wrong expression is told where and why") {
    CHECK(postfix("") == "0: expected a number, a field or (, not the end");
    CHECK(postfix("(a + 1") == "6: expected an operator or ), not the end");
    CHECK(postfix("a b") == R"(2: expected an operator, not "b")");
    CHECK(postfix("a = 1") == "2: write == to compare");
    CHECK(postfix("1 < a < 2") == "6: comparisons do not chain; write a < b and b < c");
    CHECK(postfix("clmap(a)") == R"(0: no function "clmap"; did you mean "clamp"?)");
    CHECK(postfix("1 + clamp(a, 0)") == "4: clamp takes 3 arguments, not 2");
    CHECK(postfix("max(a)") == "0: max takes at least 2 arguments, not 1");
    CHECK_THAT(postfix("2a"), has_text(R"("2a" is no number)"));
}

TEST_CASE("an expression's range follows from its parts") {
    CHECK(range_of("10 - 2 * n") == Range{8, 10});
    CHECK(range_of("slope / 90") == Range{0, 1});
    CHECK(range_of("height < 4") == Range{0, 1});
    CHECK(range_of("abs(n - 0.75)") == Range{0, 0.75});
    CHECK(range_of("clamp(height, 2, 5)") == Range{2, 5});
    CHECK(range_of("mix(3, 7, n)") == Range{3, 7});
    CHECK(range_of("max(height, 0) * n") == Range{0, unbounded});
    CHECK(range_of("1 / (n - 0.5)") == Range{-unbounded, unbounded});
    CHECK(range_of("n ^ 3") == Range{0, 1});
}
