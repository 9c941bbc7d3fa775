#include "workload/draft.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace usher {
namespace {

// The field by which the items of a pod's list are told apart. Empty for a list that is replaced whole.
std::string_view name_key_of(std::string_view list) {
  constexpr auto kKeys = std::to_array<std::pair<std::string_view, std::string_view>>({{"containers", "name"},
                                                                                       {"initContainers", "name"},
                                                                                       {"volumes", "name"},
                                                                                       {"env", "name"},
                                                                                       {"imagePullSecrets", "name"},
                                                                                       {"resourceClaims", "name"},
                                                                                       {"volumeMounts", "mountPath"},
                                                                                       {"ports", "containerPort"}});
  const auto* found = std::ranges::find(kKeys, list, [](const auto& row) { return row.first; });
  return found == kKeys.end() ? std::string_view() : found->second;
}

Value::Range children_of(const Value& value) { return value.is_array() ? value.items() : value.members(); }

}  // namespace

Value& share_value(Document& document, Value* parent, std::string_view key, const Value& value) {
  Value& copy = document.add(parent, key, value.type(), value.text());
  for (const Value& child : children_of(value)) share_value(document, &copy, child.key(), child);
  return copy;
}

bool Draft::is_empty() const {
  return type_ == Type::kAbsent ? written_->size() == 0 && written_->text().empty()
                                : children_.empty() && text_.empty();
}

std::string_view Draft::text_at(std::string_view key) const {
  if (type_ == Type::kAbsent) return (*written_)[key].text();
  const auto found = std::ranges::find(children_, key, &Draft::key_);
  if (found == children_.end()) return {};
  return found->type_ == Type::kAbsent ? found->written_->text() : found->text_;
}

std::vector<Draft>& Draft::children() {
  if (type_ == Type::kAbsent) {
    type_ = written_->type();
    text_ = written_->text();
    for (const Value& child : children_of(*written_)) children_.emplace_back(child.key(), child);
  }
  return children_;
}

Draft* Draft::find(std::string_view key) {
  if (type() != Type::kObject) return nullptr;
  const auto found = std::ranges::find(children(), key, &Draft::key_);
  return found == children_.end() ? nullptr : &*found;
}

void Draft::set(Draft entry) {
  if (Draft* old = find(entry.key_)) {
    *old = std::move(entry);
  } else if (type() == Type::kObject) {
    children_.push_back(std::move(entry));
  }
}

void Draft::erase(std::string_view key) {
  std::erase_if(children(), [&](const Draft& child) { return child.key_ == key; });
}

void Draft::merge(Draft other, bool other_wins) {
  if (type() == Type::kObject && other.type() == Type::kObject) return merge_entries(other, other_wins);
  const std::string_view name_key = name_key_of(key_);
  if (type() == Type::kArray && other.type() == Type::kArray && !name_key.empty()) {
    return merge_items(other, name_key, other_wins);
  }
  if (other_wins || is_empty()) *this = std::move(other);
}

void Draft::merge_entries(Draft& other, bool other_wins) {
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const Draft& entry : children()) positions.emplace(entry.key_, positions.size());
  for (Draft& entry : other.children()) {
    if (const auto found = positions.find(entry.key_); found != positions.end()) {
      children_[found->second].merge(std::move(entry), other_wins);
    } else {
      children_.push_back(std::move(entry));
    }
  }
  // In a patch, null removes a field.
  if (other_wins) std::erase_if(children_, [](const Draft& entry) { return entry.type() == Type::kNull; });
}

void Draft::merge_items(Draft& other, std::string_view name_key, bool other_wins) {
  std::unordered_map<std::string_view, std::size_t> positions;
  for (std::size_t at = 0; at < children().size(); ++at) positions.emplace(children_[at].text_at(name_key), at);
  // Two volumes or variables of one name are alternatives. Only containers complete each other.
  const bool merges_inside = key_ == "containers" || key_ == "initContainers";
  for (Draft& item : other.children()) {
    const auto found = positions.find(item.text_at(name_key));
    if (found == positions.end()) {
      children_.push_back(std::move(item));
      continue;
    }
    Draft& same = children_[found->second];
    positions.erase(found);
    if (merges_inside) {
      same.merge(std::move(item), other_wins);
    } else if (other_wins) {
      same = std::move(item);
    }
  }
}

Value& Draft::write_to(Document& document, Value* parent) const {
  Value& value = type_ == Type::kAbsent ? share_value(document, parent, key_, *written_)
                                        : document.add(parent, key_, type_, text_);
  for (const Draft& child : children_) child.write_to(document, &value);
  Document::mark_as_built(value, *written_);
  return value;
}

}  // namespace usher
