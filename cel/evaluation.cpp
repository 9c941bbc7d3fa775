#include "cel/evaluation.h"

#include <algorithm>
#include <cmath>

#include "cel/compare.h"

namespace usher::cel {

std::string_view Evaluation::keep(std::string_view text) {
  const std::span<char> copy = allocate<char>(text.size());
  std::ranges::copy(text, copy.begin());
  return {copy.data(), copy.size()};
}

Val Evaluation::list(std::span<const Val> items) {
  const std::span<Val> copy = allocate<Val>(items.size());
  std::ranges::copy(items, copy.begin());
  return Val::list(copy);
}

std::span<const Val> Evaluation::items(Val list) {
  if (list.form() == Val::Form::kArray) return list.array<Val>();
  const std::span<Val> items = allocate<Val>(list.size());
  for (const Value& item : list.node().items()) items[item.index()] = Val::json(item);
  return items;
}

std::span<const Entry> Evaluation::entries(Val map) {
  switch (map.form()) {
    case Val::Form::kArray: return map.array<Entry>();
    case Val::Form::kWithFallback: return map.target<MapWithFallback>().entries;
    case Val::Form::kRecord: return {};
    case Val::Form::kJson: break;
  }
  const std::span<Entry> entries = allocate<Entry>(map.size());
  for (const Value& member : map.node().members()) {
    entries[member.index()] = {Val::string(member.key()), value_of(member)};
  }
  return entries;
}

Val Evaluation::find(Val container, Val key) {
  if (container.is(Kind::kList)) return find_item(container, key);
  if (!container.is(Kind::kMap)) return {};
  if (container.form() == Val::Form::kJson) {
    return key.is(Kind::kString) ? find_member(container.node(), key.text()) : Val();
  }
  if (container.form() == Val::Form::kRecord) {
    return key.is(Kind::kString) ? container.target<Record>().field(key.text()) : Val();
  }
  spend(container.size() / 4);
  for (const Entry& entry : entries(container)) {
    const bool is_same = key.is(Kind::kString) ? entry.key.is(Kind::kString) && key.text() == entry.key.text()
                                               : equal(key, entry.key, *this).is_true();
    if (is_same) return entry.value;
  }
  return container.form() == Val::Form::kWithFallback ? container.target<MapWithFallback>().fallback : Val();
}

Val Evaluation::find_item(Val list, Val key) {
  const double index = key.is_number() ? as_real(key) : 0.5;
  if (index != std::trunc(index)) return Val::error("a list's index must be a whole number");
  if (index < 0 || index >= static_cast<double>(list.size())) return list.is_incomplete() ? Val::unknown() : Val();
  const auto place = static_cast<std::size_t>(index);
  if (list.form() == Val::Form::kArray) return list.array<Val>()[place];
  spend(place / 8);
  const Value& item = *std::next(list.node().items().begin(), static_cast<std::ptrdiff_t>(place));
  if (trace != nullptr) note(list.node(), item, {});
  return Val::json(item);
}

bool Evaluation::may_have(const Value& map, std::string_view key) {
  if (!map.text().starts_with(kMayHaveMore)) return false;
  const auto covers_key = [&](std::string_view pattern) { return glob_matches(pattern, key); };
  return map.text() == kMayHaveMore || std::ranges::any_of(split(map.text().substr(1), ' '), covers_key);
}

void Evaluation::note(const Value& container, const Value& found, std::string_view key) {
  // Of a.b.c only the end is of interest.
  if (!trace->empty() && trace->back().node == &container && trace->back().missing_key.empty()) trace->pop_back();
  trace->push_back(&found == &Value::absent() ? Read{&container, key} : Read{&found, {}});
}

}  // namespace usher::cel
