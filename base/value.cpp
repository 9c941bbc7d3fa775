#include "base/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_set>

namespace usher {
namespace {

// Blocks double, so that an annotation's few nodes are cheap and a reader soon has one block for a whole review.
constexpr std::size_t kFirstBlockNodes = 32;
constexpr std::size_t kLargestBlockNodes = 2048;
constexpr std::size_t kBlockBytes = 1024;

std::vector<const Value*> by_key(const Value& object) {
  std::vector<const Value*> members;
  members.reserve(object.size());
  for (const Value& member : object.members()) members.push_back(&member);
  std::ranges::stable_sort(members, {}, &Value::key);
  return members;
}

}  // namespace

constinit const Value Value::kAbsent{};

const Value& Value::member_named(std::string_view key) const {
  for (const Value* member = first_; member != nullptr; member = member->next_) {
    if (member->key() == key) return *member;
  }
  return absent();
}

std::optional<std::int64_t> Value::number_as_integer() const {
  std::int64_t value = 0;
  const char* end = text_ + text_size_;
  const auto [stop, error] = std::from_chars(text_, end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

const Value& Value::fill() const {
  auto& container = const_cast<Value&>(*this);
  const Filler& filler = *filler_;
  container.last_ = nullptr;
  container.waits_for_entries_ = false;
  filler.fill(container);
  return container;
}

const Value& Value::at(std::string_view dotted_keys) const {
  const Value* node = this;
  while (!dotted_keys.empty() && node->exists()) {
    const std::size_t dot = std::min(dotted_keys.find('.'), dotted_keys.size());
    node = &(*node)[dotted_keys.substr(0, dot)];
    dotted_keys.remove_prefix(std::min(dot + 1, dotted_keys.size()));
  }
  return *node;
}

void Document::add_block() {
  const std::size_t nodes =
      blocks_.empty() ? kFirstBlockNodes : std::min(2 * blocks_.back().size(), kLargestBlockNodes);
  blocks_.emplace_back().reserve(nodes);
}

std::string_view Document::keep(std::string_view text) {
  if (text.empty()) return {};
  if (strings_.empty() || strings_.back().capacity() - strings_.back().size() < text.size()) {
    strings_.emplace_back().reserve(std::max(text.size(), kBlockBytes));
  }
  std::vector<char>& block = strings_.back();
  block.insert(block.end(), text.begin(), text.end());
  return {block.data() + block.size() - text.size(), text.size()};
}

Value& Document::copy(Value* parent, std::string_view key, const Value& source) {
  Value& node = add(parent, keep(key), source.type_, keep(source.text()), source.origin_);
  for (const Value* child = source.first_; child != nullptr; child = child->next_) copy(&node, child->key(), *child);
  return node;
}

void Document::clear() {
  if (!blocks_.empty()) {
    blocks_.erase(blocks_.begin(), blocks_.end() - 1);
    blocks_.back().clear();
  }
  strings_.clear();
  root_ = nullptr;
  count_ = 0;
}

bool same_data(const Value& left, const Value& right) {
  if (left.type() != right.type() || left.size() != right.size()) return false;
  if (left.is_array()) return std::equal(left.items().begin(), left.items().end(), right.items().begin(), same_data);
  if (!left.is_object()) return !left.is_set() || left.text() == right.text();
  return std::ranges::equal(by_key(left), by_key(right), [](const Value* one, const Value* other) {
    return one->key() == other->key() && same_data(*one, *other);
  });
}

std::vector<const Value*> repeated_values(std::initializer_list<const Value*> lists, std::string_view key) {
  // Nearly every list is short, and needs no hash table.
  std::array<const Value*, 12> first_ones{};
  std::size_t count = 0;
  std::optional<std::unordered_set<std::string_view>> later_ones;
  const auto is_new = [&](const Value& field) {
    const auto is_same = [&](const Value* earlier) { return earlier->text() == field.text(); };
    if (std::ranges::any_of(std::span(first_ones).first(count), is_same)) return false;
    if (count == first_ones.size())
      return (later_ones ? *later_ones : later_ones.emplace()).insert(field.text()).second;
    first_ones[count++] = &field;
    return true;
  };
  std::vector<const Value*> repeated;
  for (const Value* list : lists) {
    for (const Value& item : list->items()) {
      if (const Value& field = item[key]; !field.text().empty() && !is_new(field)) repeated.push_back(&field);
    }
  }
  return repeated;
}

std::vector<std::string> strings_of(const Value& list) {
  std::vector<std::string> strings;
  strings.reserve(list.size());
  for (const Value& item : list.items()) strings.emplace_back(item.text());
  return strings;
}

}  // namespace usher
