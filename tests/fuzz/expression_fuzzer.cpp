#include "core/error.h"
#include "load/expression_parser.h"
#include "load/ranges.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace vegbake::impl;
    const std::vector<Field> fields{
        {"", Builtin::height}, {"", Builtin::slope, {0, 90}}, {"", Builtin::wind, {0, unbounded}}};
    const ParsedExpression parsed = parse_expression(
        {reinterpret_cast<const char*>(data), size}, [&](std::string_view name, std::size_t) {
            return static_cast<FieldId>(name.size() % fields.size());
        });
    ensure(!parsed.fault || parsed.fault->offset <= size, "a fault lies in the text");
    int depth = 0;
    for (const Instruction& instruction : parsed.expression.program) {
        depth -= operand_count(instruction.operation);
        ensure(depth++ >= 0, "every operand is on the stack");
    }
    ensure(depth == 1, "a program leaves one value");
    const Range range = expression_range(parsed.expression, fields);
    ensure(range.low <= range.high, "a range is in order");
    return 0;
}
