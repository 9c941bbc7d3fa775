#include "cel/checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "cel/library/functions.h"
#include "cel/node.h"

namespace usher::cel {
namespace {

bool is_numeric(Kind kind) { return kind >= Kind::kInt && kind <= Kind::kDouble; }

bool may_be(Kind kind, Kind wanted) { return kind == wanted || kind == Kind::kAny || wanted == Kind::kAny; }

class Checker {
 public:
  explicit Checker(std::span<const Shape* const> variables) : variables_(variables) {}

  const Shape& expect(const Node& node, Kind wanted) {
    const Shape& shape = shape_of(node);
    if (!may_be(shape.kind, wanted)) {
      throw Mistake(node.offset,
                    fmt::format("this is of type {}, where {} is needed", name_of(shape.kind), name_of(wanted)));
    }
    return shape;
  }

 private:
  const Shape& make(Kind kind, const Shape* element = nullptr) { return made_.emplace_back(Shape{kind, element}); }
  const Shape& element_of(const Shape& shape) { return shape.element != nullptr ? *shape.element : make(Kind::kAny); }

  const Shape& shape_of(const Node& node) {
    const std::vector<Node>& operands = node.operands;
    switch (node.op) {
      case Op::kConstant: return make(node.constant.is(Kind::kNull) ? Kind::kAny : node.constant.kind());
      case Op::kVariable: return *variables_[node.slot];
      case Op::kLocal: return *locals_[locals_.size() - 1 - node.slot];
      case Op::kSelect:
      case Op::kHas:
      case Op::kIndex: return shape_of_lookup(node);
      case Op::kCall: return shape_of_call(node);
      case Op::kAnd:
      case Op::kOr:
        for (const Node& operand : operands) expect(operand, Kind::kBool);
        return make(Kind::kBool);
      case Op::kChoice: {
        expect(operands[0], Kind::kBool);
        const Kind first = shape_of(operands[1]).kind;
        return make(shape_of(operands[2]).kind == first ? first : Kind::kAny);
      }
      case Op::kList:
      case Op::kMap:
        for (const Node& operand : operands) expect(operand, operand.may_be_left_out ? Kind::kOptional : Kind::kAny);
        return make(node.op == Op::kList ? Kind::kList : Kind::kMap);
      case Op::kOrElse: {
        const Shape& optional = expect(operands[0], Kind::kOptional);
        const Shape& result = node.name == ".or" ? optional : element_of(optional);
        expect(operands[1], result.kind);
        return result;
      }
      default: return shape_of_binding(node);
    }
  }

  const Shape& shape_of_lookup(const Node& node) {
    const Shape& operand = shape_of(node.operands[0]);
    const Shape& container = operand.kind == Kind::kOptional ? element_of(operand) : operand;
    if (node.op == Op::kIndex) expect(node.operands[1], container.kind == Kind::kList ? Kind::kInt : Kind::kAny);
    if (!may_be(container.kind, Kind::kMap) && (container.kind != Kind::kList || node.op != Op::kIndex)) {
      throw Mistake(node.offset, fmt::format("a value of type {} has no fields", name_of(container.kind)));
    }
    const Shape& found =
        node.op == Op::kIndex || container.fields.empty() ? element_of(container) : field_of(container, node);
    if (node.op == Op::kHas) return make(Kind::kBool);
    return node.asks_optionally || operand.kind == Kind::kOptional ? make(Kind::kOptional, &found) : found;
  }

  static const Shape& field_of(const Shape& map, const Node& node) {
    std::vector<std::string_view> names;
    for (const auto& [name, shape] : map.fields) {
      if (name == node.name) return *shape;
      names.push_back(name);
    }
    const std::vector<std::string_view> near = nearest_names(node.name, names, 1);
    const std::string hint = near.empty() ? "there are " + list_of(names, 12) : "did you mean " + quote(near[0]) + "?";
    throw Mistake(node.offset, fmt::format("unknown field {}; {}", quote(node.name), hint));
  }

  const Shape& shape_of_call(const Node& call) {
    std::vector<const Shape*> arguments;
    std::vector<std::string_view> types;
    for (const Node& operand : call.operands) {
      arguments.push_back(&shape_of(operand));
      types.push_back(name_of(arguments.back()->kind));
    }
    Kind result = Kind::kMissing;
    for (const Function* function : call.overloads) {
      const auto fits = [](const Shape* argument, Kind wanted) { return may_be(argument->kind, wanted); };
      if (!std::equal(arguments.begin(), arguments.end(), function->takes.begin(), fits)) continue;
      result = result == Kind::kMissing || result == function->gives ? function->gives : Kind::kAny;
    }
    if (result == Kind::kMissing || !can_compare(call.name, arguments)) {
      throw Mistake(call.offset, fmt::format("{} does not take ({})", quote(call.name), list_of(types)));
    }
    if (call.name == ".value") return element_of(*arguments[0]);
    const bool joins_like_lists =
        result == Kind::kList && call.name == "+" && arguments[0]->element == arguments[1]->element;
    return joins_like_lists ? *arguments[0] : make(result);
  }

  // The comparisons take any two values at run time, but with most pairs the answer never changes.
  static bool can_compare(std::string_view name, std::span<const Shape* const> operands) {
    const bool is_ordering = name.starts_with('<') || name.starts_with('>');
    if (!is_ordering && name != "==" && name != "!=") return true;
    const Kind left = operands[0]->kind;
    const Kind right = operands[1]->kind;
    const auto has_order = [](Kind kind) { return kind == Kind::kAny || is_ordered(kind); };
    if (is_ordering && !(has_order(left) && has_order(right))) return false;
    return may_be(left, right) || (is_numeric(left) && is_numeric(right));
  }

  const Shape& shape_of_binding(const Node& node) {
    const bool is_on_optional = node.op == Op::kOptMap || node.op == Op::kOptFlatMap;
    const Shape& source = expect(node.operands[0], is_on_optional ? Kind::kOptional : Kind::kAny);
    if (node.is_loop() && !may_be(source.kind, Kind::kList) && source.kind != Kind::kMap) {
      throw Mistake(node.offset,
                    fmt::format("{} needs a list or a map, not {}", quote(node.name), name_of(source.kind)));
    }
    const std::size_t outer_locals = locals_.size();
    const bool binds_key = node.is_loop() && (node.binds_two || source.kind == Kind::kMap);
    if (binds_key) locals_.push_back(&make(source.kind == Kind::kList ? Kind::kInt : Kind::kAny));
    if (!binds_key || node.binds_two) locals_.push_back(node.op == Op::kBind ? &source : &element_of(source));
    if (node.operands.size() == 3) expect(node.operands[1], Kind::kBool);
    const bool is_quantifier = node.op >= Op::kAll && node.op <= Op::kExistsOne;
    const Shape& body = expect(node.operands.back(), is_quantifier ? Kind::kBool : Kind::kAny);
    locals_.resize(outer_locals);
    switch (node.op) {
      case Op::kOptMap: return make(Kind::kOptional, &body);
      case Op::kTransformList: return make(Kind::kList, &body);
      case Op::kTransformMap: return make(Kind::kMap, &body);
      case Op::kSortBy: return source;
      default: return is_quantifier ? make(Kind::kBool) : body;
    }
  }

  std::span<const Shape* const> variables_;
  std::vector<const Shape*> locals_;
  std::deque<Shape> made_;
};

}  // namespace

void check(const Program& program, std::span<const Shape* const> variables, Kind result) {
  if (const auto suspicion = program.suspicion()) throw Mistake(*suspicion);
  Checker(variables).expect(program.root(), result);
}

}  // namespace usher::cel
