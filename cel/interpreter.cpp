#include "cel/interpreter.h"

#include <algorithm>
#include <string>

#include "cel/compare.h"
#include "cel/library/functions.h"

namespace usher::cel {
namespace {

[[gnu::cold]] Val no_such_key(Val container, Val key, Evaluation& evaluation) {
  const Val text = to_text(key, evaluation);
  const std::string problem = container.is(Kind::kList) ? "index out of bounds: " : "no such key: ";
  return evaluation.error(problem + std::string(text.is_value() ? text.text() : name_of(key.kind())));
}

Val look_up(const Node& node, Val container, Val key, Evaluation& evaluation) {
  // Once one step of a.?b.c is optional, so are those after it.
  const bool is_optional = node.asks_optionally || container.is(Kind::kOptional);
  if (container.is(Kind::kOptional)) container = container.held() == nullptr ? Val::null() : *container.held();
  if (!container.is_value()) return container;
  if (!key.is_value()) return key;
  const Val found =
      evaluation.find(is_optional || node.op == Op::kHas ? evaluation.without_fallback(container) : container, key);
  if (found.is(Kind::kMissing)) {
    if (node.op == Op::kHas) return Val::boolean(false);
    return is_optional ? Val::none() : no_such_key(container, key, evaluation);
  }
  // A field may be known to exist, though its value is not.
  const bool is_there = found.is_value() || (found.is(Kind::kUnknown) && has_key(container, key));
  if (!is_there) return found;
  if (node.op == Op::kHas) return Val::boolean(true);
  return is_optional ? evaluation.some(found) : found;
}

Val interpret_select(const Node& node, const Scope& scope) {
  const Val container = interpret(node.operands[0], scope);
  // Nearly every step of every expression reads a field of an object.
  if (container.is(Kind::kMap) && container.form() == Val::Form::kJson && scope.evaluation.trace == nullptr &&
      node.op == Op::kSelect && !node.asks_optionally) {
    const Val found = scope.evaluation.find_member(container.node(), node.name);
    if (found.is_value()) return found;
  }
  return look_up(node, container, Val::string(node.name), scope.evaluation);
}

Val interpret_call(const Node& node, const Scope& scope) {
  Call call{scope.evaluation};
  bool is_incomplete = false;
  for (const Node& operand : node.operands) {
    Val argument = operand.op == Op::kConstant ? operand.constant : interpret(operand, scope);
    if (!argument.is_value()) {
      if (argument.is(Kind::kUnknown) && call.count == 0) argument = size_that_settles(node, scope);
      if (!argument.is_value()) return argument;
    }
    if (argument.is(Kind::kString) || argument.is(Kind::kBytes)) scope.evaluation.spend_on_bytes(argument.size());
    is_incomplete = is_incomplete || argument.is_incomplete();
    call.arguments[call.count++] = argument;
  }
  if (scope.evaluation.is_exhausted()) return Val::unknown();
  for (const Function* function : node.overloads) {
    if (!function->accepts(call)) continue;
    return is_incomplete && !function->takes_incomplete ? Val::unknown() : function->run(call);
  }
  return Val::error("no such overload");
}

Val interpret_junction(const Node& node, const Scope& scope) {
  Junction junction(node.op == Op::kOr, scope.evaluation);
  for (const Node& operand : node.operands) {
    if (junction.add(interpret(operand, scope))) break;
  }
  return junction.result();
}

// Val() for an item that is left out.
Val interpret_item(const Node& node, const Scope& scope) {
  const Val item = interpret(node, scope);
  if (!node.may_be_left_out) return item;
  if (!item.is(Kind::kOptional)) return misfit(item);
  return item.held() == nullptr ? Val() : *item.held();
}

Val interpret_list(const Node& node, const Scope& scope) {
  const std::span<Val> items = scope.evaluation.allocate<Val>(node.operands.size());
  std::size_t count = 0;
  for (const Node& operand : node.operands) {
    const Val item = interpret_item(operand, scope);
    if (item.is(Kind::kMissing)) continue;
    if (!item.is_value()) return item;
    items[count++] = item;
  }
  return Val::list(items.first(count));
}

Val interpret_map(const Node& node, const Scope& scope) {
  const std::span<Entry> entries = scope.evaluation.allocate<Entry>(node.operands.size() / 2);
  std::size_t count = 0;
  for (std::size_t i = 0; i < node.operands.size(); i += 2) {
    const Val key = interpret(node.operands[i], scope);
    if (!key.is_value()) return key;
    const Val value = interpret_item(node.operands[i + 1], scope);
    if (value.is(Kind::kMissing)) continue;
    if (!value.is_value()) return value;
    if (scope.evaluation.is_exhausted()) return Val::unknown();
    // In Kubernetes the last value of a repeated key wins.
    std::size_t place = 0;
    while (place < count && !equal(entries[place].key, key, scope.evaluation).is_true()) ++place;
    entries[place] = {key, value};
    count = std::max(count, place + 1);
  }
  return Val::map(entries.first(count));
}

Val interpret_on_optional(const Node& node, const Scope& scope) {
  const Val optional = interpret(node.operands[0], scope);
  if (!optional.is(Kind::kOptional)) return misfit(optional);
  if (node.op == Op::kOrElse) {
    if (optional.held() == nullptr) return interpret(node.operands[1], scope);
    return node.name == ".or" ? optional : *optional.held();
  }
  if (optional.held() == nullptr) return optional;
  const Val result = interpret(node.operands[1], scope.with(*optional.held()));
  return node.op == Op::kOptMap && result.is_value() ? scope.evaluation.some(result) : result;
}

}  // namespace

void Junction::keep_reads(bool only_of_last_operand) {
  const auto at = [&](std::size_t place) {
    return trace_->begin() + static_cast<std::ptrdiff_t>(std::min(place, trace_->size()));
  };
  if (only_of_last_operand && first_read_ < last_operands_read_)
    trace_->erase(at(first_read_), at(last_operands_read_));
  last_operands_read_ = trace_->size();
}

Val interpret(const Node& node, const Scope& scope) {
  switch (node.op) {
    case Op::kConstant: return node.constant;
    case Op::kVariable: return scope.variables[node.slot];
    case Op::kLocal: {
      const Scope* binding = &scope;
      for (std::size_t i = 0; i < node.slot; ++i) binding = binding->outer;
      return binding->local;
    }
    case Op::kSelect:
    case Op::kHas: return interpret_select(node, scope);
    case Op::kIndex: {
      const Val container = interpret(node.operands[0], scope);
      return look_up(node, container, interpret(node.operands[1], scope), scope.evaluation);
    }
    case Op::kCall: return interpret_call(node, scope);
    case Op::kAnd:
    case Op::kOr: return interpret_junction(node, scope);
    case Op::kChoice: {
      const Val condition = interpret(node.operands[0], scope);
      return condition.is(Kind::kBool) ? interpret(node.operands[condition.is_true() ? 1 : 2], scope)
                                       : misfit(condition);
    }
    case Op::kList: return interpret_list(node, scope);
    case Op::kMap: return interpret_map(node, scope);
    case Op::kBind: return interpret(node.operands[1], scope.with(interpret(node.operands[0], scope)));
    case Op::kOrElse:
    case Op::kOptMap:
    case Op::kOptFlatMap: return interpret_on_optional(node, scope);
    default: return interpret_loop(node, scope);
  }
}

}  // namespace usher::cel
