#include "workload/path.h"

#include <algorithm>

#include "base/text.h"

namespace usher {
namespace {

constexpr std::size_t kNoEnd = std::string_view::npos;

// The position after the bracket that closes the one at the start.
std::size_t end_of_brackets(std::string_view path) {
  int depth = 0;
  for (std::size_t at = 0; at < path.size(); ++at) {
    if (path[at] == '[') ++depth;
    if (path[at] == ']' && --depth == 0) return at + 1;
  }
  return kNoEnd;
}

// The position after the name, the quoted name or the brackets at the start.
std::size_t end_of_step(std::string_view path) {
  if (path.front() == '[') return end_of_brackets(path);
  if (path.front() == '"') return path.find('"', 1) == kNoEnd ? kNoEnd : path.find('"', 1) + 1;
  const auto* end = std::ranges::find_if(path, [](char c) { return c == '.' || c == '['; });
  return static_cast<std::size_t>(end - path.begin());
}

bool passes_filter(const Value& value, std::string_view filter, const PathScope& scope) {
  const std::string_view wanted = filter.substr(filter.rfind('=') + 1);
  bool passes = false;
  for_each_at(value, filter.substr(0, filter.rfind('=')), scope, [&](const Value& found) {
    passes = passes || (wanted == "$name" ? found.text() == scope.name : contains(split(wanted, '|'), found.text()));
  });
  return passes;
}

// Whether it compares $name with something that is the same for all pod sets.
bool can_be_indexed(std::string_view filter) {
  return filter.ends_with("=$name") && filter.find_first_of("$@") == filter.rfind('$');
}

const std::vector<const Value*>& items_for_name(const Value& list, std::string_view filter, const PathScope& scope) {
  const auto [entry, is_new] = scope.index->try_emplace({&list, filter});
  ItemsByName& by_name = entry->second;
  if (!is_new) return by_name[scope.name];
  for (const Value& item : list.items()) {
    for_each_at(item, filter.substr(0, filter.rfind('=')), scope, [&](const Value& found) {
      std::vector<const Value*>& items = by_name[found.text()];
      if (items.empty() || items.back() != &item) items.push_back(&item);
    });
  }
  return by_name[scope.name];
}

const Value& enclosing_map(const Value& value, const Value& object) {
  const Value* around = &value == &object ? nullptr : value.parent();
  while (around != nullptr && around->is_array()) around = around->parent();
  return around == nullptr ? Value::absent() : *around;
}

const Value& step_to(const Value& start, std::string_view step, const PathScope& scope) {
  if (step == "$") return scope.object;
  if (step == "@") return scope.base;
  if (step == "^") return enclosing_map(start, scope.object);
  return start[step.starts_with('"') ? step.substr(1, step.size() - 2) : step];
}

}  // namespace

void for_each_at(const Value& start, std::string_view path, const PathScope& scope,
                 const std::function<void(const Value&)>& visit) {
  if (!start.is_set()) return;
  if (path.starts_with('.')) path.remove_prefix(1);
  if (path.empty()) return visit(start);
  const std::string_view step = path.substr(0, end_of_step(path));
  const std::string_view rest = path.substr(step.size());
  if (step == "*") {
    for (const Value& member : start.members()) for_each_at(member, rest, scope, visit);
    return;
  }
  if (!step.starts_with('[')) return for_each_at(step_to(start, step, scope), rest, scope, visit);

  const std::string_view inside = step.substr(1, step.size() - 2);
  if (scope.index != nullptr && start.is_array() && can_be_indexed(inside)) {
    for (const Value* item : items_for_name(start, inside, scope)) for_each_at(*item, rest, scope, visit);
    return;
  }
  const bool is_filter = inside.find('=') != kNoEnd;
  if (is_filter && start.is_object() && passes_filter(start, inside, scope)) for_each_at(start, rest, scope, visit);
  for (const Value& item : start.items()) {
    const bool is_meant =
        inside.empty() || (is_filter ? passes_filter(item, inside, scope) : parse_integer(inside) == item.index());
    if (is_meant) for_each_at(item, rest, scope, visit);
  }
}

const Value& first_at(const Value& start, std::string_view path, const PathScope& scope) {
  const Value* first = &Value::absent();
  for_each_at(start, path, scope, [&first](const Value& found) { first = first->exists() ? first : &found; });
  return *first;
}

bool is_path(std::string_view path) {
  if (path == ".") return true;
  if (path.empty() || path.front() == '[') return false;
  for (bool is_first = true; !path.empty(); is_first = false) {
    const bool follows_dot = !is_first && path.front() == '.';
    if (follows_dot) path.remove_prefix(1);
    const std::size_t end = path.empty() ? kNoEnd : end_of_step(path);
    if (end == kNoEnd || end == 0 || (!is_first && follows_dot == (path.front() == '['))) return false;
    const std::string_view step = path.substr(0, end);
    path.remove_prefix(end);
    if (step.starts_with('[')) {
      const std::string_view inside = step.substr(1, step.size() - 2);
      const bool is_filter = inside.find('=') != kNoEnd && is_path(inside.substr(0, inside.rfind('=')));
      if (!inside.empty() && !parse_integer(inside) && !is_filter) return false;
    } else if (!step.starts_with('"') && step != "*" && (step != "$" || !is_first) &&
               step.find_first_of("]* $") != kNoEnd) {
      return false;
    }
  }
  return true;
}

bool is_plain_path(std::string_view path) { return path.find_first_of("[*^$@\"") == kNoEnd; }

}  // namespace usher
