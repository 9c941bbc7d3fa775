#include "cel/resolver.h"

#include <algorithm>
#include <set>
#include <string>

#include "cel/interpreter.h"
#include "cel/library/functions.h"
#include "cel/library/regex.h"

namespace usher::cel {
namespace {

// A method that binds names: RANGE.name(VARIABLES..., BODIES...).
struct Macro {
  std::string_view name;
  std::size_t variables;
  std::size_t bodies;
  Op op;
};

constexpr Macro kMacros[] = {
    {".all", 1, 1, Op::kAll},
    {".all", 2, 1, Op::kAll},
    {".exists", 1, 1, Op::kExists},
    {".exists", 2, 1, Op::kExists},
    {".exists_one", 1, 1, Op::kExistsOne},
    {".exists_one", 2, 1, Op::kExistsOne},
    {".existsOne", 1, 1, Op::kExistsOne},
    {".existsOne", 2, 1, Op::kExistsOne},
    {".filter", 1, 1, Op::kTransformList},
    {".map", 1, 1, Op::kTransformList},
    {".map", 1, 2, Op::kTransformList},
    {".transformList", 2, 1, Op::kTransformList},
    {".transformList", 2, 2, Op::kTransformList},
    {".transformMap", 2, 1, Op::kTransformMap},
    {".transformMap", 2, 2, Op::kTransformMap},
    {".transformMapEntry", 2, 1, Op::kTransformMapEntry},
    {".transformMapEntry", 2, 2, Op::kTransformMapEntry},
    {".sortBy", 1, 1, Op::kSortBy},
    {".optMap", 1, 1, Op::kOptMap},
    {".optFlatMap", 1, 1, Op::kOptFlatMap},
    {"cel.bind", 1, 1, Op::kBind},
};

bool is_constant(const Node& node) { return node.op == Op::kConstant && node.constant.is_value(); }

class Resolver {
 public:
  Resolver(std::span<const std::string_view> variables, Constants& constants)
      : variables_(variables), constants_(constants) {}

  void resolve(Node& node) {
    if (resolve_name(node)) return;
    if (node.op == Op::kCall) {
      qualify(node);
      if (expand_has(node) || expand_macro(node)) return;
    }
    for (Node& operand : node.operands) resolve(operand);
    if (node.op == Op::kCall) find_overloads(node);
    if (node.op == Op::kIndex && node.operands[1].constant.is(Kind::kString)) {
      node.op = Op::kSelect;
      node.name = node.operands[1].constant.text();
      node.offset = node.operands[1].offset;
      node.operands.pop_back();
    }
    if (node.op == Op::kMap) check_keys(node);
    fold(node);
  }

  std::optional<Mistake> suspicion;

 private:
  void suspect(const Node& node, const std::string& message) {
    if (!suspicion) suspicion.emplace(node.offset, message);
  }
  void make_unknown(Node& node, std::string_view what, std::string_view name, std::span<const std::string_view> known) {
    const std::vector<std::string_view> near = nearest_names(name, known, 1);
    suspect(node, "unknown " + std::string(what) + " " + quote(name) +
                      (near.empty() ? "" : "; did you mean " + quote(near[0]) + "?"));
    become(node, Op::kConstant).constant = Val::unknown();
  }
  static Node& become(Node& node, Op op) {
    node.op = op;
    node.operands.clear();
    return node;
  }

  // "a.b.c", if the node is no more than that and `a` is no local.
  std::string dotted_name(const Node& node) const {
    if (node.op == Op::kName && node.name.starts_with('.')) return std::string(node.name.substr(1));
    if (node.op == Op::kName) return contains(locals_, node.name) ? "" : std::string(node.name);
    if (node.op != Op::kSelect || node.asks_optionally) return {};
    const std::string start = dotted_name(node.operands[0]);
    return start.empty() ? "" : start + "." + std::string(node.name);
  }

  bool resolve_name(Node& node) {
    const std::string name = dotted_name(node);
    if (const auto found = std::ranges::find(variables_, name); found != variables_.end()) {
      become(node, Op::kVariable).slot = static_cast<std::size_t>(found - variables_.begin());
      return true;
    }
    for (auto kind = Kind::kNull; kind < Kind::kPattern; kind = static_cast<Kind>(static_cast<int>(kind) + 1)) {
      if (name != name_of(kind)) continue;
      become(node, Op::kConstant).constant = Val::textual(Kind::kType, name_of(kind));
      return true;
    }
    if (node.op != Op::kName) return false;
    if (name.empty()) {
      const auto local = std::find(locals_.rbegin(), locals_.rend(), node.name);
      become(node, Op::kLocal).slot = static_cast<std::size_t>(local - locals_.rbegin());
    } else {
      make_unknown(node, "name", name, variables_);
    }
    return true;
  }

  // sets.contains(a, b) looks like a method of `sets`.
  void qualify(Node& call) {
    if (!call.name.starts_with('.') || call.operands[0].op != Op::kName) return;
    const std::string name = std::string(call.operands[0].name) + std::string(call.name);
    if (name != "cel.bind" && functions_named(name).empty()) return;
    call.name = constants_.memory.keep(name);
    call.offset = call.operands[0].offset;
    call.operands.erase(call.operands.begin());
    // From here on, cel.bind(name, value, body) is like value.bind(name, body).
    if (name == "cel.bind" && call.operands.size() == 3) std::swap(call.operands[0], call.operands[1]);
  }

  bool expand_has(Node& call) {
    if (call.name != "has" || call.operands.size() != 1) return false;
    Node field = std::move(call.operands[0]);
    if (field.op != Op::kSelect || field.asks_optionally) {
      throw Mistake(call.offset, "has() takes a field, as in has(a.b); for any other key, write 'key' in a");
    }
    call.op = Op::kHas;
    call.name = field.name;
    call.offset = field.offset;
    call.operands = std::move(field.operands);
    resolve(call.operands[0]);
    return true;
  }

  bool expand_macro(Node& call) {
    std::vector<Node>& operands = call.operands;
    const auto* macro = std::ranges::find_if(kMacros, [&](const Macro& one) {
      return one.name == call.name && 1 + one.variables + one.bodies == operands.size();
    });
    if (macro == std::end(kMacros)) return false;
    call.op = macro->op;
    call.binds_two = macro->variables == 2;
    if (call.name == ".filter") operands.push_back(Node(operands[1]));
    resolve(operands[0]);
    for (std::size_t i = 0; i < macro->variables; ++i) {
      if (operands[1].op != Op::kName) throw Mistake(operands[1].offset, "expected the name of a new variable");
      locals_.push_back(operands[1].name);
      operands.erase(operands.begin() + 1);
    }
    for (Node& body : std::span(operands).subspan(1)) resolve(body);
    locals_.resize(locals_.size() - macro->variables);
    return true;
  }

  void find_overloads(Node& call) {
    if ((call.name == ".or" || call.name == ".orValue") && call.operands.size() == 2) {
      call.op = Op::kOrElse;
      return;
    }
    call.overloads = functions_named(call.name);
    if (call.overloads.empty()) {
      std::vector<std::string_view> known = function_names();
      for (const Macro& macro : kMacros) known.push_back(macro.name);
      if (!contains(known, call.name)) return make_unknown(call, "function", call.name, known);
    }
    std::erase_if(call.overloads, [&](const Function* one) { return one->arity() != call.operands.size(); });
    if (call.overloads.empty()) {
      suspect(call, "wrong number of arguments for " + quote(call.name));
      become(call, Op::kConstant).constant = Val::unknown();
    } else if (call.overloads[0]->takes[1] == Kind::kPattern && call.operands[1].constant.is(Kind::kString)) {
      const Val pattern =
          compile_pattern(call.operands[1].constant.text(), constants_.patterns.emplace_back(), constants_.memory);
      if (pattern.is(Kind::kError)) suspect(call.operands[1], printable(pattern.text()));
      call.operands[1].constant = pattern;
    }
  }

  void check_keys(const Node& map) {
    std::set<std::pair<bool, std::string_view>> seen;
    for (std::size_t i = 0; i < map.operands.size(); i += 2) {
      const Node& key = map.operands[i];
      if (!is_constant(key) || map.operands[i + 1].may_be_left_out) continue;
      const bool is_string = key.constant.is(Kind::kString);
      if (!is_string && (key.constant.kind() < Kind::kBool || key.constant.kind() > Kind::kUint)) {
        throw Mistake(key.offset, "a key must be a string, a whole number or a bool");
      }
      if (!seen.emplace(is_string, to_text(key.constant, constants_.memory).text()).second) {
        throw Mistake(key.offset, "the map has this key already");
      }
    }
  }

  void fold(Node& node) {
    // dyn() is there to hide a type from the checker.
    const bool may_fold = node.op == Op::kList || node.op == Op::kMap || (node.op == Op::kCall && node.name != "dyn");
    if (!may_fold || !std::ranges::all_of(node.operands, is_constant)) return;
    const Val value = interpret(node, {constants_.memory, {}});
    if (constants_.memory.is_exhausted()) return;
    if (value.is(Kind::kError)) suspect(node, printable(value.text()));
    if (value.is_value()) become(node, Op::kConstant).constant = value;
  }

  std::span<const std::string_view> variables_;
  Constants& constants_;
  std::vector<std::string_view> locals_;
};

}  // namespace

std::optional<Mistake> resolve(Node& root, std::span<const std::string_view> variables, Constants& constants) {
  Resolver resolver(variables, constants);
  resolver.resolve(root);
  return resolver.suspicion;
}

}  // namespace usher::cel
