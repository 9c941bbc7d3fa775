#pragma once

#include <string_view>
#include <vector>

#include "base/value.h"

namespace usher {

// A value of a pod that is being put together from several places. It remembers where each part was written.
class Draft {
 public:
  // `written` with all that is in it, under `key`.
  Draft(std::string_view key, const Value& written) : key_(key), written_(&written) {}
  // A value that the controller makes up. Findings about it point at `blamed`.
  Draft(std::string_view key, Type type, const Value& blamed, std::string_view text = {})
      : key_(key), written_(&blamed), type_(type), text_(text) {}

  std::string_view key() const { return key_; }
  Type type() const { return type_ == Type::kAbsent ? written_->type() : type_; }
  const Value& written() const { return *written_; }
  void blame(const Value& written) { written_ = &written; }
  // Null, "", {} or [].
  bool is_empty() const;
  // The text of a map's field.
  std::string_view text_at(std::string_view key) const;

  // The entries of a map, or the items of a list.
  std::vector<Draft>& children();
  // Null if this is no map, or lacks the key.
  Draft* find(std::string_view key);
  void set(Draft entry);
  void erase(std::string_view key);

  // Kubernetes' strategic merge: maps join by key, and containers, volumes and the like by name.
  void merge(Draft other, bool other_wins);

  Value& write_to(Document& document, Value* parent) const;

 private:
  void merge_entries(Draft& other, bool other_wins);
  void merge_items(Draft& other, std::string_view name_key, bool other_wins);

  std::string_view key_;
  const Value* written_;
  Type type_ = Type::kAbsent;  // absent for as long as the draft is `written_` unchanged
  std::string_view text_;
  std::vector<Draft> children_;
};

// Copies `value` without its strings, which must outlive the document.
Value& share_value(Document& document, Value* parent, std::string_view key, const Value& value);

}  // namespace usher
