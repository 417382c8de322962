// Runs an expression one instruction at a time over a whole run of points.
#include <algorithm>
#include <cmath>
#include <utility>

#include "fields/bounds.h"
#include "fields/operations.h"
#include "fields/state.h"

namespace vegbake::impl {
namespace {

/// One instruction's work on a run of points. The result may take the place of an operand.
struct Work {
    const Operand* operands;
    std::span<double> result;
    std::array<double, run_length>* spare;  ///< Room for each operand.

    [[nodiscard]] const double* values(int index) const {
        if (operands[index].values != nullptr) return operands[index].values;
        const std::span room(spare[index].data(), result.size());
        fill_each(room, [value = operands[index].constant](std::size_t) { return value; });
        return room.data();
    }
};

constexpr double truth(bool holds) {
    return holds ? 1 : 0;
}

/// Zero, or a hole for anything that is not finite. Adding it also takes the sign from a zero.
constexpr double taint(double value) {
    return value - value;  // NOLINT(misc-redundant-expression)
}

template <class Function>
void apply_one(const Work& work, const Function& function) {
    fill_each(work.result, [function, a = work.values(0)](std::size_t i) {
        const double result = function(a[i]);
        return result + (taint(result) + taint(a[i]));
    });
}

template <class Function>
void apply_two(const Work& work, const Function& function) {
    fill_each(work.result, [function, a = work.values(0), b = work.values(1)](std::size_t i) {
        const double result = function(a[i], b[i]);
        return result + (taint(result) + taint(a[i]) + taint(b[i]));
    });
}

template <class Function>
void apply_three(const Work& work, const Function& function) {
    fill_each(work.result,
              [function, a = work.values(0), b = work.values(1), c = work.values(2)](std::size_t i) {
                  const double result = function(a[i], b[i], c[i]);
                  return result + (taint(result) + taint(a[i]) + taint(b[i]) + taint(c[i]));
              });
}

/// Sums and products are most of most expressions. What is not finite stays so through them, so they leave it
/// for a later step to find.
template <class Function>
void apply_arithmetic(const Work& work, const Function& function) {
    const Operand a = work.operands[0], b = work.operands[1];
    if (b.values == nullptr) {
        fill_each(work.result, [function, left = work.values(0), right = b.constant](std::size_t i) {
            return function(left[i], right);
        });
    } else if (a.values == nullptr) {
        fill_each(work.result, [function, left = a.constant, right = b.values](std::size_t i) {
            return function(left, right[i]);
        });
    } else {
        fill_each(work.result, [function, left = a.values, right = b.values](std::size_t i) {
            return function(left[i], right[i]);
        });
    }
}

void apply_smoothstep(const Work& work) {
    // Adding 0 takes the sign from a width of zero.
    const auto step = [](double a, double b, double c) { return smooth_step((c - a) / (b - a + 0.0)); };
    if (work.operands[0].values != nullptr || work.operands[1].values != nullptr)
        return apply_three(work, step);
    fill_each(work.result,
              [step, a = work.operands[0].constant, b = work.operands[1].constant, c = work.values(2)](
                  std::size_t i) { return step(a, b, c[i]) + (taint(c[i]) + (taint(a) + taint(b))); });
}

void apply_operation(Operation operation, const Work& at) {
    using O = Operation;
    switch (operation) {
        case O::constant:
        case O::field: return;
        case O::negate: return apply_one(at, [](double a) { return 0 - a; });
        case O::logical_not: return apply_one(at, [](double a) { return truth(a < 0.5); });
        case O::abs: return apply_one(at, [](double a) { return std::abs(a); });
        case O::sqrt: return apply_one(at, [](double a) { return std::sqrt(a); });
        case O::floor: return apply_one(at, [](double a) { return std::floor(past_rounding(a)); });
        case O::sin: return apply_one(at, [](double a) { return sin_cos(a).sin; });
        case O::cos: return apply_one(at, [](double a) { return sin_cos(a).cos; });
        case O::exp: return apply_one(at, [](double a) { return exponential(a); });
        case O::log: return apply_one(at, [](double a) { return logarithm(a); });
        case O::add: return apply_arithmetic(at, [](double a, double b) { return a + b; });
        case O::subtract: return apply_arithmetic(at, [](double a, double b) { return a - b; });
        case O::multiply: return apply_arithmetic(at, [](double a, double b) { return a * b; });
        case O::divide: return apply_two(at, [](double a, double b) { return a / b; });
        case O::power: return apply_two(at, [](double a, double b) { return raised(a, b); });
        case O::min: return apply_two(at, [](double a, double b) { return min_of(a, b); });
        case O::max: return apply_two(at, [](double a, double b) { return max_of(a, b); });
        case O::less: return apply_two(at, [](double a, double b) { return truth(!at_most(b, a)); });
        case O::less_equal: return apply_two(at, [](double a, double b) { return truth(at_most(a, b)); });
        case O::greater: return apply_two(at, [](double a, double b) { return truth(!at_most(a, b)); });
        case O::greater_equal: return apply_two(at, [](double a, double b) { return truth(at_most(b, a)); });
        case O::equal:
            return apply_two(
                at, [](double a, double b) { return truth(hardly_above(a, b)) * truth(hardly_above(b, a)); });
        case O::not_equal:
            return apply_two(at, [](double a, double b) {
                return 1 - truth(hardly_above(a, b)) * truth(hardly_above(b, a));
            });
        case O::logical_and:
            return apply_two(at, [](double a, double b) { return truth(min_of(a, b) >= 0.5); });
        case O::logical_or:
            return apply_two(at, [](double a, double b) { return truth(max_of(a, b) >= 0.5); });
        case O::clamp:
            return apply_three(at, [](double a, double b, double c) { return min_of(max_of(a, b), c); });
        case O::mix: return apply_three(at, [](double a, double b, double c) { return mix(a, b, c); });
        case O::smoothstep: return apply_smoothstep(at);
    }
}

void run_steps(FieldSampler& sampler, std::span<const Instruction> steps, std::span<double> out) {
    FieldSampler::State& state = sampler.state();
    // An operand's values are a field's own, or lie at its place on the stack.
    Operand* const operands = state.expression_operands.data();
    std::array<double, run_length>* const stack = state.expression_stack.data();
    for_each_run(out.size(), run_length, [&](std::size_t first, std::size_t count) {
        int top = 0;
        for (const Instruction& step : steps) {
            top -= operand_count(step.operation);
            if (step.operation == Operation::constant) {
                operands[top] = {.constant = step.constant};
            } else if (step.operation == Operation::field) {
                operands[top] = {&sampler.values(step.field)[first]};
            } else {
                const bool varies =
                    std::any_of(operands + top, operands + top + operand_count(step.operation),
                                [](const Operand& one) { return one.values != nullptr; });
                double* const result = stack[top].data();
                apply_operation(step.operation, {operands + top, {result, varies ? count : 1}, stack + top});
                operands[top] = varies ? Operand{result} : Operand{.constant = *result};
            }
            ++top;
        }
        apply_one({operands, out.subspan(first, count), stack}, [](double a) { return a; });
    });
}

void sample_expression(FieldSampler& sampler, std::span<const Instruction> steps, std::span<double> out) {
    FieldSampler::State& state = sampler.state();
    int depth = 0, deepest = 0;
    for (const Instruction& step : steps) {
        depth += 1 - operand_count(step.operation);
        deepest = std::max(deepest, depth);
        if (step.operation == Operation::field) sampler.values(step.field);  // Now, as it may need the stack.
    }
    if (std::cmp_less(state.expression_stack.size(), deepest)) {
        state.expression_stack.resize(static_cast<std::size_t>(deepest));
        state.expression_operands.resize(static_cast<std::size_t>(deepest));
    }
    run_steps(sampler, steps, out);
}

class ExpressionKind final : public KindOf<Expression> {
public:
    using KindOf::KindOf;

    FieldInputs inputs() const override {
        FieldInputs inputs{.keeps_detail = true};
        for (const Instruction& step : source_.program) {
            if (step.operation == Operation::field) inputs.fields.push_back(step.field);
        }
        return inputs;
    }
    Range range() const override {
        std::vector<Interval> stack;
        const Interval values = bound_expression(
            source_, stack, [&](FieldId input) { return within(world_.fields[input].range); });
        return {values.low, values.high};
    }
    double reach(const EarlierTiers&) const override { return 0; }
    void sign(Signature& signature) const override {
        for (const Instruction& step : source_.program)
            signature.add(static_cast<int>(step.operation), step.constant);
    }
    Interval bound(FieldBounder& bounder) const override { return bounder.expression(source_); }
    void sample(FieldSampler& sampler, std::span<double> out) const override {
        sample_expression(sampler, source_.program, out);
    }
};

}  // namespace

KindPointer kind_of(const World& world, FieldId id, const Expression&) {
    return std::make_unique<ExpressionKind>(world, id);
}

}  // namespace vegbake::impl
