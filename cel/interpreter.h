#pragma once

#include <cstddef>
#include <span>

#include "cel/evaluation.h"
#include "cel/node.h"

namespace usher::cel {

// What names mean at one place of an expression.
struct Scope {
  Evaluation& evaluation;
  std::span<const Val> variables;
  Val local;                     // the one that was bound last
  const Scope* outer = nullptr;  // as it was before that

  Scope with(Val value) const { return {evaluation, variables, value, this}; }
};

Val interpret(const Node& node, const Scope& scope);
Val interpret_loop(const Node& loop, const Scope& scope);
// For a comparison such as `size(list.filter(...)) <= 2`, where the list may gain items: a size that the known ones
// reach and that is above the constant. Any larger one compares alike. Unknown if there is none.
Val size_that_settles(const Node& comparison, const Scope& scope);

// An error or unknown stays as it is. Any other value is of the wrong type for its place.
inline Val misfit(Val value) { return value.is_value() ? Val::error("no such overload") : value; }

// The result of &&, ||, all() or exists(). One operand that has the deciding value hides errors in all the others.
class Junction {
 public:
  Junction(bool deciding, Evaluation& evaluation)
      : deciding_(deciding), result_(Val::boolean(!deciding)), trace_(evaluation.trace) {
    if (trace_ != nullptr) first_read_ = last_operands_read_ = trace_->size();
  }

  // True if this operand decides.
  bool add(Val operand) {
    const bool is_bool = operand.is(Kind::kBool);
    const bool decides = is_bool && operand.is_true() == deciding_;
    if (decides) result_ = operand;
    if (!is_bool && (result_.is_value() || operand.is(Kind::kUnknown))) result_ = misfit(operand);
    if (trace_ != nullptr) keep_reads(decides);
    return decides;
  }
  Val result() const { return result_; }

 private:
  void keep_reads(bool only_of_last_operand);

  bool deciding_;
  Val result_;
  std::vector<Read>* trace_;
  std::size_t first_read_ = 0;
  std::size_t last_operands_read_ = 0;
};

}  // namespace usher::cel
