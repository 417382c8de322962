// Runs an expression one instruction at a time over a whole run of points.
#include <array>
#include <cmath>

#include "fields/sources.h"

namespace vegbake::impl {
namespace {

constexpr std::size_t run_length = 64;
constexpr double log_two_of_e = 1.44269504088896340736;

/// One place on the stack: a value for each point of a run. Whole runs are always computed, since
/// compilers vectorise loops of a known length best.
using Run = std::array<double, run_length>;

double raised(double base, double exponent) {
    if (exponent == std::floor(exponent) && std::abs(exponent) <= 64) {
        double product = 1, square = base;
        for (int bits = static_cast<int>(std::abs(exponent)); bits > 0; bits /= 2, square *= square) {
            if (bits % 2 == 1) product *= square;
        }
        return exponent < 0 ? 1 / product : product;
    }
    if (exponent == 0.5) return std::sqrt(base);
    if (base < 0 && exponent == std::floor(exponent)) {
        return raised(-base, exponent) * (std::fmod(exponent, 2) == 0 ? 1 : -1);
    }
    return power_of_two(exponent * log_two(base));
}

double smooth_step(double from, double to, double value) {
    const double t = from == to ? (value >= to ? 1 : 0) : saturate((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

constexpr double truth(bool holds) {
    return holds ? 1 : 0;
}

/// Zero, or a hole for anything that is not finite.
constexpr double taint(double value) {
    return value * 0;
}

template <class Function>
void apply_one(Run* operands, const Function& function) {
    for (double& a : operands[0]) {
        const double result = function(a);
        a = result + (taint(result) + taint(a));
    }
}

template <class Function>
void apply_two(Run* operands, const Function& function) {
    for (std::size_t i = 0; i < run_length; ++i) {
        const double a = operands[0][i], b = operands[1][i], result = function(a, b);
        operands[0][i] = result + (taint(result) + taint(a) + taint(b));
    }
}

template <class Function>
void apply_three(Run* operands, const Function& function) {
    for (std::size_t i = 0; i < run_length; ++i) {
        const double a = operands[0][i], b = operands[1][i], c = operands[2][i], result = function(a, b, c);
        operands[0][i] = result + (taint(result) + taint(a) + taint(b) + taint(c));
    }
}

/// Leaves the result in place of the first operand.
void apply_operation(Operation operation, Run* at) {
    using O = Operation;
    switch (operation) {
        case O::constant:
        case O::field: return;
        case O::negate: return apply_one(at, [](double a) { return 0 - a; });
        case O::logical_not: return apply_one(at, [](double a) { return truth(a < 0.5); });
        case O::abs: return apply_one(at, [](double a) { return std::abs(a); });
        case O::sqrt: return apply_one(at, [](double a) { return std::sqrt(a); });
        case O::floor: return apply_one(at, [](double a) { return std::floor(a); });
        case O::sin: return apply_one(at, [](double a) { return sin_cos(a).sin; });
        case O::cos: return apply_one(at, [](double a) { return sin_cos(a).cos; });
        case O::exp: return apply_one(at, [](double a) { return power_of_two(a * log_two_of_e); });
        case O::log: return apply_one(at, [](double a) { return log_two(a) / log_two_of_e; });
        case O::add: return apply_two(at, [](double a, double b) { return a + b; });
        case O::subtract: return apply_two(at, [](double a, double b) { return a - b; });
        case O::multiply: return apply_two(at, [](double a, double b) { return a * b; });
        case O::divide: return apply_two(at, [](double a, double b) { return a / b; });
        case O::power: return apply_two(at, raised);
        case O::min: return apply_two(at, [](double a, double b) { return b < a ? b : a; });
        case O::max: return apply_two(at, [](double a, double b) { return b > a ? b : a; });
        case O::less: return apply_two(at, [](double a, double b) { return truth(a < b); });
        case O::less_equal: return apply_two(at, [](double a, double b) { return truth(a <= b); });
        case O::greater: return apply_two(at, [](double a, double b) { return truth(a > b); });
        case O::greater_equal: return apply_two(at, [](double a, double b) { return truth(a >= b); });
        case O::equal: return apply_two(at, [](double a, double b) { return truth(a == b); });
        case O::not_equal: return apply_two(at, [](double a, double b) { return truth(a != b); });
        case O::logical_and:
            return apply_two(at, [](double a, double b) { return truth(std::min(a, b) >= 0.5); });
        case O::logical_or:
            return apply_two(at, [](double a, double b) { return truth(std::max(a, b) >= 0.5); });
        case O::clamp:
            return apply_three(at, [](double a, double b, double c) { return std::min(std::max(a, b), c); });
        case O::mix: return apply_three(at, [](double a, double b, double c) { return mix(a, b, c); });
        case O::smoothstep: return apply_three(at, smooth_step);
    }
}

}  // namespace

void sample_expression(FieldSampler& sampler, const Expression& expression, std::span<double> out) {
    int depth = 0, deepest = 0;
    for (const Instruction& step : expression.program) {
        depth += 1 - operand_count(step.operation);
        deepest = std::max(deepest, depth);
        if (step.operation == Operation::field) sampler.values(step.field);  // Now, as it may need the stack.
    }
    std::vector<Run>& stack = sampler.state().expression_stack;
    if (std::cmp_less(stack.size(), deepest)) stack.resize(static_cast<std::size_t>(deepest));

    for (std::size_t first = 0; first < out.size(); first += run_length) {
        const std::size_t count = std::min(run_length, out.size() - first);
        Run* top = stack.data();
        for (const Instruction& step : expression.program) {
            top -= operand_count(step.operation);
            if (step.operation == Operation::constant) top->fill(step.constant);
            if (step.operation == Operation::field)
                std::copy_n(&sampler.values(step.field)[first], count, top->data());
            apply_operation(step.operation, top++);
        }
        std::copy_n(stack[0].data(), count, &out[first]);
    }
}

}  // namespace vegbake::impl
