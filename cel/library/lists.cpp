#include <bit>
#include <numeric>

#include "cel/compare.h"
#include "cel/interpreter.h"
#include "cel/library/functions.h"

namespace usher::cel {
namespace {

// Val() if all items can be ordered.
Val first_without_order(std::span<const Val> items, Evaluation& evaluation) {
  for (const Val item : items) {
    if (!is_ordered(item.kind())) return misfit(item);
    if (!evaluation.spend(1 + (item.is(Kind::kString) || item.is(Kind::kBytes) ? item.size() / 16 : 0)))
      return Val::unknown();
  }
  return {};
}

// Kubernetes' own list functions pass over two items that have no order between them.
bool comes_before(Val left, Val right) {
  const Val sign = order(left, right);
  return sign.is_value() && sign.as_int() < 0;
}

Val is_sorted_list(const Call& call) {
  const std::span<const Val> items = call.items(0);
  if (const Val fault = first_without_order(items, call.evaluation); !fault.is(Kind::kMissing)) return fault;
  return Val::boolean(std::ranges::is_sorted(items, comes_before));
}

template <bool kLargest>
Val extreme_of(const Call& call) {
  const std::span<const Val> items = call.items(0);
  if (const Val fault = first_without_order(items, call.evaluation); !fault.is(Kind::kMissing)) return fault;
  if (items.empty()) return Val::error(kLargest ? "max called on empty list" : "min called on empty list");
  return kLargest ? *std::ranges::max_element(items, comes_before) : *std::ranges::min_element(items, comes_before);
}

Val sum_of(const Call& call) {
  Val sum;
  call.evaluation.spend(call[0].size());
  for (const Val item : call.items(0)) {
    const bool is_first = sum.is(Kind::kMissing);
    if (is_first ? !item.is_number() && !item.is(Kind::kDuration) : item.kind() != sum.kind()) return misfit(item);
    sum = is_first ? item : add_numbers(sum, item);
    if (!sum.is_value()) return sum;
  }
  return sum.is_value() ? sum : Val::integer(0);
}

template <bool kLast>
Val index_of_item(const Call& call) {
  const std::span<const Val> items = call.items(0);
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::size_t place = kLast ? items.size() - 1 - i : i;
    const Val same = equal(items[place], call[1], call.evaluation);
    if (same.is(Kind::kUnknown)) return same;
    if (same.is_true()) return Val::integer(static_cast<std::int64_t>(place));
  }
  return Val::integer(-1);
}

// Whether all of `wanted` are among `items`; with `one_is_enough`, whether any is.
Val are_among(std::span<const Val> wanted, std::span<const Val> items, bool one_is_enough, Evaluation& evaluation) {
  Junction junction(one_is_enough, evaluation);
  for (const Val item : wanted) {
    if (junction.add(is_among(item, items, evaluation))) break;
  }
  evaluation.spend(wanted.size());
  return junction.result();
}

Val set_contains(const Call& call) { return are_among(call.items(1), call.items(0), false, call.evaluation); }

Val sets_intersect(const Call& call) { return are_among(call.items(1), call.items(0), true, call.evaluation); }

Val sets_are_equivalent(const Call& call) {
  const Val one_way = set_contains(call);
  return one_way.is_true() ? are_among(call.items(0), call.items(1), false, call.evaluation) : one_way;
}

Val sorted(const Call& call) {
  const std::span<const Val> items = call.items(0);
  return sort_by(items, items, call.evaluation);
}

Val distinct_items(const Call& call) {
  std::vector<Val> kept;
  for (const Val item : call.items(0)) {
    const Val is_repeat = is_among(item, kept, call.evaluation);
    if (!is_repeat.is_value()) return is_repeat;
    if (is_repeat.is_false()) kept.push_back(item);
  }
  return call.evaluation.list(kept);
}

// False if the result is unknown.
bool flatten_into(std::vector<Val>& flat, Val list, std::int64_t levels, Evaluation& evaluation) {
  const Evaluation::Nesting nesting(evaluation, 1);
  if (list.is_incomplete() || !evaluation.spend(1 + list.size())) return false;
  for (const Val item : evaluation.items(list)) {
    if (levels == 0 || (item.is_value() && !item.is(Kind::kList))) {
      flat.push_back(item);
    } else if (!item.is_value() || !flatten_into(flat, item, levels - 1, evaluation)) {
      return false;
    }
  }
  return true;
}

Val flattened(const Call& call) {
  const std::int64_t levels = call.count == 2 ? call[1].as_int() : 1;
  if (levels < 0) return Val::error("level must be non-negative");
  std::vector<Val> flat;
  return flatten_into(flat, call[0], levels, call.evaluation) ? call.evaluation.list(flat) : Val::unknown();
}

Val slice_of(const Call& call) {
  const std::uint64_t start = call[1].as_uint();
  const std::uint64_t end = call[2].as_uint();
  if (start > end || end > call[0].size()) return Val::error("the slice is not within the list");
  return Val::list(call.items(0).subspan(start, end - start));
}

Val reversed(const Call& call) {
  const std::span<Val> items = call.evaluation.allocate<Val>(call[0].size());
  std::ranges::reverse_copy(call.items(0), items.begin());
  return Val::list(items);
}

Val range_up_to(const Call& call) {
  const std::int64_t count = std::clamp<std::int64_t>(call[0].as_int(), 0, std::numeric_limits<std::int32_t>::max());
  if (!call.evaluation.spend(static_cast<std::size_t>(count))) return Val::unknown();
  const std::span<Val> items = call.evaluation.allocate<Val>(static_cast<std::size_t>(count));
  std::ranges::generate(items, [next = std::int64_t{0}]() mutable { return Val::integer(next++); });
  return Val::list(items);
}

}  // namespace

Val sort_by(std::span<const Val> items, std::span<const Val> keys, Evaluation& evaluation) {
  if (const Val fault = first_without_order(keys, evaluation); !fault.is(Kind::kMissing)) return fault;
  for (const Val key : keys) {
    if (key.kind() != keys[0].kind() || !order(key, key).is_value()) return Val::error("the items have no order");
  }
  if (!evaluation.spend(keys.size() * static_cast<std::size_t>(std::bit_width(keys.size())))) return Val::unknown();
  std::vector<std::size_t> places(items.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, comes_before, [&](std::size_t place) { return keys[place]; });
  const std::span<Val> result = evaluation.allocate<Val>(items.size());
  std::ranges::transform(places, result.begin(), [&](std::size_t place) { return items[place]; });
  return Val::list(result);
}

std::span<const Function> list_functions() {
  using enum Kind;
  static constexpr Function kTable[] = {
      {".isSorted", {kList}, kBool, is_sorted_list},
      {".min", {kList}, kAny, extreme_of<false>},
      {".max", {kList}, kAny, extreme_of<true>},
      {".sum", {kList}, kAny, sum_of},
      {".indexOf", {kList, kAny}, kInt, index_of_item<false>},
      {".lastIndexOf", {kList, kAny}, kInt, index_of_item<true>},
      {"sets.contains", {kList, kList}, kBool, set_contains},
      {"sets.intersects", {kList, kList}, kBool, sets_intersect},
      {"sets.equivalent", {kList, kList}, kBool, sets_are_equivalent},
      {".sort", {kList}, kList, sorted},
      {".distinct", {kList}, kList, distinct_items},
      {".flatten", {kList}, kList, flattened},
      {".flatten", {kList, kInt}, kList, flattened},
      {".slice", {kList, kInt, kInt}, kList, slice_of},
      {".reverse", {kList}, kList, reversed},
      {"lists.range", {kInt}, kList, range_up_to},
  };
  return kTable;
}

}  // namespace usher::cel
