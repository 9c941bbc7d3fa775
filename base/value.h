#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace usher {

enum class Type : std::uint8_t { kAbsent, kNull, kBoolean, kNumber, kString, kArray, kObject };

class Value;

// Adds the entries of a map or list when they are first needed. See Value::filled().
class Filler {
 public:
  virtual void fill(Value& container) const = 0;

 protected:
  ~Filler() = default;
};

// One value of a Kubernetes object, read from JSON or YAML. It knows its parent, so a field's path costs nothing until
// a finding needs it. No accessor fails: the wrong type or a missing key gives an absent node or an empty result.
class Value {
 public:
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Value;
    using difference_type = std::ptrdiff_t;
    using pointer = const Value*;
    using reference = const Value&;

    Iterator() = default;
    explicit Iterator(const Value* node) : node_(node) {}
    reference operator*() const { return *node_; }
    pointer operator->() const { return node_; }
    Iterator& operator++() {
      node_ = node_->next_;
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const Value* node_ = nullptr;
  };

  struct Range {
    Iterator first;
    Iterator begin() const { return first; }
    Iterator end() const { return {}; }
  };

  static const Value& absent() { return kAbsent; }

  Type type() const { return type_; }
  bool exists() const { return type_ != Type::kAbsent; }
  bool is_set() const { return type_ > Type::kNull; }
  bool is_string() const { return type_ == Type::kString; }
  bool is_array() const { return type_ == Type::kArray; }
  bool is_object() const { return type_ == Type::kObject; }
  bool is_true() const { return type_ == Type::kBoolean && text() == "true"; }

  // A string's content, or a number or boolean as JSON spells it.
  std::string_view text() const { return {text_, text_size_}; }
  std::string_view string() const { return is_string() ? text() : std::string_view(); }
  std::optional<std::int64_t> integer() const { return type_ == Type::kNumber ? number_as_integer() : std::nullopt; }

  // Most keys that rules ask for are absent. For a literal key, one test of a bit usually says so.
  [[gnu::always_inline]] const Value& operator[](std::string_view key) const {
    return (key_bits_ & bit_of(key)) == 0 ? absent() : member_named(key);
  }
  const Value& at(std::string_view dotted_keys) const;
  Range members() const { return {Iterator(is_object() ? first_ : nullptr)}; }
  Range items() const { return {Iterator(is_array() ? first_ : nullptr)}; }
  std::size_t size() const { return size_; }

  const Value* parent() const { return parent_; }
  // Whether this is `ancestor`, or is somewhere below it.
  bool is_within(const Value& ancestor) const {
    return this == &ancestor || (parent_ != nullptr && parent_->is_within(ancestor));
  }
  std::string_view key() const { return {key_, key_size_}; }
  std::uint32_t index() const { return index_; }
  // Whatever the reader chose to remember about where the value stood.
  std::uint32_t origin() const { return origin_; }
  // For a value of a pod that usher has put together, the value that the user wrote. Otherwise null.
  const Value* built_from() const { return is_built_ ? built_from_ : nullptr; }
  // The same value, once it has the entries that Document::fill_later() put off. A tree that was read has them all.
  const Value& filled() const { return waits_for_entries_ ? fill() : *this; }

 private:
  friend class Document;

  static const Value kAbsent;

  [[gnu::always_inline]] static std::uint64_t bit_of(std::string_view key) {
    return std::uint64_t{1} << (quick_hash(key) % 64);
  }
  [[gnu::pure]] const Value& member_named(std::string_view key) const;
  [[gnu::pure]] std::optional<std::int64_t> number_as_integer() const;
  const Value& fill() const;

  const char* key_ = nullptr;
  const char* text_ = nullptr;
  Value* next_ = nullptr;
  Value* first_ = nullptr;
  std::uint64_t key_bits_ = 0;  // bit_of() each member's key
  const Value* parent_ = nullptr;
  union {
    Value* last_ = nullptr;  // needed only while children are added
    const Value* built_from_;
    const Filler* filler_;
  };
  std::uint32_t key_size_ = 0;
  std::uint32_t text_size_ = 0;
  std::uint32_t size_ = 0;
  std::uint32_t index_ = 0;
  std::uint32_t origin_ = 0;
  Type type_ = Type::kAbsent;
  bool is_built_ = false;
  bool waits_for_entries_ = false;
};

// Owns a tree of nodes. Moving it leaves them where they are.
class Document {
 public:
  // Appends to `parent`, or makes the root if that is null. `key` and `text` are not copied: see keep().
  Value& add(Value* parent, std::string_view key, Type type, std::string_view text = {}, std::uint32_t origin = 0);
  // A copy of `text` that lives as long as the nodes do.
  std::string_view keep(std::string_view text);
  // A deep copy of `source`, strings included.
  Value& copy(Value* parent, std::string_view key, const Value& source);
  // After this, nothing may be added to `value`.
  static void mark_as_built(Value& value, const Value& from) {
    value.built_from_ = &from;
    value.is_built_ = true;
  }
  // Leaves an empty map or list to `filler`. Only one thread may read such a tree.
  static void fill_later(Value& container, const Filler& filler) {
    container.filler_ = &filler;
    container.waits_for_entries_ = true;
  }

  const Value& root() const { return root_ == nullptr ? Value::absent() : *root_; }
  std::size_t node_count() const { return count_; }
  // Forgets the nodes, and keeps enough memory for an object of usual size.
  void clear();

 private:
  void add_block();

  std::vector<std::vector<Value>> blocks_;
  std::vector<std::vector<char>> strings_;
  Value* root_ = nullptr;
  std::size_t count_ = 0;
};

inline Value& Document::add(Value* parent, std::string_view key, Type type, std::string_view text,
                            std::uint32_t origin) {
  if (blocks_.empty() || blocks_.back().size() == blocks_.back().capacity()) add_block();
  Value& node = blocks_.back().emplace_back();
  ++count_;
  node.key_ = key.data();
  node.key_size_ = static_cast<std::uint32_t>(key.size());
  node.text_ = text.data();
  node.text_size_ = static_cast<std::uint32_t>(text.size());
  node.type_ = type;
  node.origin_ = origin;
  node.parent_ = parent;
  if (parent == nullptr) {
    root_ = &node;
    return node;
  }
  node.index_ = parent->size_++;
  if (parent->is_object()) parent->key_bits_ |= Value::bit_of(key);
  (parent->last_ == nullptr ? parent->first_ : parent->last_->next_) = &node;
  parent->last_ = &node;
  return node;
}

// Equal as data: the order of a map's keys does not count.
bool same_data(const Value& left, const Value& right);

// The fields under `key` in the lists' items whose text an earlier one has too. Empty text is no repeat.
std::vector<const Value*> repeated_values(std::initializer_list<const Value*> lists, std::string_view key);

// The text of each item of a list.
std::vector<std::string> strings_of(const Value& list);

}  // namespace usher
