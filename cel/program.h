#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "cel/evaluation.h"
#include "cel/mistake.h"

namespace usher::cel {

struct Node;

// An expression that is ready to run. It never changes, so threads may share it, and a copy is cheap.
//
//   const std::string_view names[] = {"object"};
//   const Program program = Program::compile("object.spec.replicas <= 4", names);
//   Evaluation evaluation;
//   const Val values[] = {Val::json(object)};
//   program.run(values, evaluation).is_true();
class Program {
 public:
  // Its result is always unknown.
  Program() = default;
  // Throws Mistake for a fault of syntax. A name or function that usher lacks is unknown: see suspicion().
  static Program compile(std::string_view source, std::span<const std::string_view> variables);
  // For what an API server has accepted: syntax that usher lacks is unknown too.
  static Program compile_stored(std::string_view source, std::span<const std::string_view> variables);

  // `variables` are in the order in which compile() got their names. The result may point into this program.
  Val run(std::span<const Val> variables, Evaluation& evaluation) const;

  // The first unknown name or function, or the first constant that is an error, such as a bad regular expression.
  std::optional<Mistake> suspicion() const;
  std::string_view source() const;
  const Node& root() const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace usher::cel
