#include <vector>

#include "cel/interpreter.h"
#include "cel/library/functions.h"

namespace usher::cel {
namespace {

// Calls visit(index or key, scope with the loop's variables) for each entry, until that returns true.
template <class Visit>
void for_each_entry(const Node& loop, Val range, const Scope& scope, Visit visit) {
  const std::size_t steps = 1 + loop.node_count - loop.operands[0].node_count;
  const auto stops_at = [&](Val key, Val value, Val alone) {
    if (!scope.evaluation.spend(steps)) return true;
    return loop.binds_two ? visit(key, scope.with(key).with(value)) : visit(key, scope.with(alone));
  };
  if (range.is(Kind::kMap)) {
    for (const Entry& entry : scope.evaluation.entries(range)) {
      if (stops_at(entry.key, entry.value, entry.key)) return;
    }
    return;
  }
  std::int64_t index = 0;
  for (const Val item : scope.evaluation.items(range)) {
    if (stops_at(Val::integer(index++), item, item)) return;
  }
}

Val quantify(const Node& loop, Val range, const Scope& scope) {
  Junction junction(loop.op == Op::kExists, scope.evaluation);
  if (range.is_incomplete()) junction.add(Val::unknown());
  for_each_entry(loop, range, scope,
                 [&](Val, const Scope& inner) { return junction.add(interpret(loop.operands[1], inner)); });
  return junction.result();
}

Val exactly_one(std::span<const Entry> results) {
  std::size_t count = 0;
  for (const Entry& result : results) {
    if (!result.value.is(Kind::kBool)) return misfit(result.value);
    if (result.value.is_true()) ++count;
  }
  return Val::boolean(count == 1);
}

Val merge_maps(std::span<const Entry> results, Evaluation& evaluation) {
  std::vector<Entry> merged;
  for (const Entry& result : results) {
    if (!result.value.is(Kind::kMap)) return misfit(result.value);
    if (result.value.is_incomplete()) return Val::unknown();
    for (const Entry& entry : evaluation.entries(result.value)) {
      if (!evaluation.find(Val::map(merged), entry.key).is(Kind::kMissing))
        return Val::error("insert failed: key already exists");
      if (evaluation.is_exhausted()) return Val::unknown();
      merged.push_back(entry);
    }
  }
  const std::span<Entry> kept = evaluation.allocate<Entry>(merged.size());
  std::ranges::copy(merged, kept.begin());
  return Val::map(kept);
}

}  // namespace

Val size_that_settles(const Node& comparison, const Scope& scope) {
  constexpr std::string_view kComparisons[] = {"==", "!=", "<", "<=", ">", ">="};
  if (!contains(kComparisons, comparison.name)) return Val::unknown();
  const Node& size = comparison.operands[0];
  const Val bound = comparison.operands[1].constant;
  if (size.op != Op::kCall || (size.name != "size" && size.name != ".size") || !bound.is(Kind::kInt))
    return Val::unknown();
  const Node& loop = size.operands[0];
  Evaluation& evaluation = scope.evaluation;
  if (loop.op != Op::kTransformList || loop.operands.size() != 3 || !evaluation.spend(loop.node_count))
    return Val::unknown();
  const Val range = interpret(loop.operands[0], scope);
  if (!range.is(Kind::kList)) return Val::unknown();
  std::int64_t count = 0;
  for_each_entry(loop, range, scope, [&](Val, const Scope& inner) {
    const std::size_t reads = evaluation.trace == nullptr ? 0 : evaluation.trace->size();
    if (interpret(loop.operands[1], inner).is_true()) return ++count > bound.as_int();
    if (evaluation.trace != nullptr) evaluation.trace->resize(reads);
    return false;
  });
  return count > bound.as_int() ? Val::integer(count) : Val::unknown();
}

Val interpret_loop(const Node& loop, const Scope& scope) {
  Evaluation& evaluation = scope.evaluation;
  const Val range = interpret(loop.operands[0], scope);
  if (!range.is(Kind::kList) && (!range.is(Kind::kMap) || loop.op == Op::kSortBy)) return misfit(range);
  if (evaluation.is_exhausted()) return Val::unknown();
  if (loop.op == Op::kAll || loop.op == Op::kExists) return quantify(loop, range, scope);
  if (range.is_incomplete()) return Val::unknown();

  const std::span<Entry> room = evaluation.allocate<Entry>(range.size());
  std::size_t count = 0;
  Val failure;
  for_each_entry(loop, range, scope, [&](Val key, const Scope& inner) {
    const Val is_wanted = loop.operands.size() == 3 ? interpret(loop.operands[1], inner) : Val::boolean(true);
    if (is_wanted.is_false()) return false;
    const Val result = is_wanted.is_true() ? interpret(loop.operands.back(), inner) : misfit(is_wanted);
    if (result.is_value()) {
      room[count++] = {key, result};
    } else {
      failure = result;
    }
    return !result.is_value();
  });
  if (evaluation.is_exhausted()) return Val::unknown();
  if (!failure.is(Kind::kMissing)) return failure;

  const std::span<const Entry> results = room.first(count);
  if (loop.op == Op::kExistsOne) return exactly_one(results);
  if (loop.op == Op::kTransformMap) return Val::map(results);
  if (loop.op == Op::kTransformMapEntry) return merge_maps(results, evaluation);
  const std::span<Val> values = evaluation.allocate<Val>(count);
  std::ranges::transform(results, values.begin(), &Entry::value);
  return loop.op == Op::kSortBy ? sort_by(evaluation.items(range), values, evaluation) : Val::list(values);
}

}  // namespace usher::cel
