#include "cel/paths.h"

#include <algorithm>
#include <optional>

#include "cel/node.h"

namespace usher::cel {
namespace {

class PathFinder {
 public:
  explicit PathFinder(std::size_t variable) : variable_(variable) {}

  // Notes the node's own path too: its value is used as a whole.
  void use(const Node& node) {
    const std::optional<Path> path = follow(node);
    if (path && std::ranges::find(paths, *path) == paths.end()) paths.push_back(*path);
  }

  std::vector<Path> paths;

 private:
  static std::optional<Path> extended(std::optional<Path> path, std::string_view key) {
    if (path) path->push_back(key);
    return path;
  }

  // The path that the node stands for, if it is one.
  std::optional<Path> follow(const Node& node) {
    if (node.op == Op::kVariable) return node.slot == variable_ ? std::optional(Path()) : std::nullopt;
    if (node.op == Op::kLocal) return locals_[locals_.size() - 1 - node.slot];
    if (node.op == Op::kSelect || node.op == Op::kHas) return extended(follow(node.operands[0]), node.name);
    if (node.op == Op::kIndex) {
      use(node.operands[1]);
      return extended(follow(node.operands[0]), {});
    }
    if (node.op == Op::kCall && node.name == "in" && node.operands[0].constant.is(Kind::kString)) {
      return extended(follow(node.operands[1]), node.operands[0].constant.text());
    }
    const std::size_t outer_locals = locals_.size();
    const bool binds = node.op >= Op::kBind;
    if (binds) {
      const std::optional<Path> source = follow(node.operands[0]);
      if (node.binds_two) locals_.emplace_back();
      locals_.push_back(node.is_loop() ? extended(source, {}) : source);
    }
    for (const Node& operand : std::span(node.operands).subspan(binds ? 1 : 0)) use(operand);
    locals_.resize(outer_locals);
    return std::nullopt;
  }

  std::size_t variable_;
  std::vector<std::optional<Path>> locals_;
};

}  // namespace

std::vector<Path> paths_read(const Program& program, std::size_t variable) {
  PathFinder finder(variable);
  finder.use(program.root());
  return std::move(finder.paths);
}

}  // namespace usher::cel
