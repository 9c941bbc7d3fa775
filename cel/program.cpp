#include "cel/program.h"

#include <string>

#include "cel/interpreter.h"
#include "cel/parser.h"
#include "cel/resolver.h"

namespace usher::cel {

struct Program::Compiled {
  std::string source;
  Constants constants;
  Node root;
  std::optional<Mistake> suspicion;
};

Program Program::compile(std::string_view source, std::span<const std::string_view> variables) {
  auto compiled = std::make_shared<Compiled>();
  compiled->source = source;
  compiled->root = parse(compiled->source, compiled->constants.memory);
  compiled->suspicion = resolve(compiled->root, variables, compiled->constants);
  Program program;
  program.compiled_ = std::move(compiled);
  return program;
}

Program Program::compile_stored(std::string_view source, std::span<const std::string_view> variables) {
  try {
    return compile(source, variables);
  } catch (const Mistake&) {
    return {};
  }
}

Val Program::run(std::span<const Val> variables, Evaluation& evaluation) const {
  if (compiled_ == nullptr) return Val::unknown();
  const Node& root = compiled_->root;
  // A Record may run another program in the middle of this one.
  const Evaluation::Nesting nesting(evaluation, root.depth);
  if (!evaluation.spend(root.node_count)) return Val::unknown();
  const Val result = interpret(root, {evaluation, variables});
  return evaluation.is_exhausted() ? Val::unknown() : result;
}

std::optional<Mistake> Program::suspicion() const { return compiled_ == nullptr ? std::nullopt : compiled_->suspicion; }

std::string_view Program::source() const { return compiled_ == nullptr ? std::string_view() : compiled_->source; }

const Node& Program::root() const {
  static const Node kNothing{.constant = Val::unknown()};
  return compiled_ == nullptr ? kNothing : compiled_->root;
}

}  // namespace usher::cel
