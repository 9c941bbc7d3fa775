#include "diagnostic/remedy_builder.h"

#include <algorithm>
#include <iterator>

#include "base/json.h"

namespace usher {

FieldPath Field::path_in(const Value& object) const {
  if (value_ == nullptr) return path_;
  // A value of a built pod is edited where it was written, unless that is in another object.
  for (const Value* at = value_; at != &object; at = at->built_from() != nullptr ? at->built_from() : at->parent()) {
    if (at == nullptr) return {};
  }
  FieldPath path = FieldPath::of(*value_, object);
  return key_.empty() ? path : std::move(path).child(key_);
}

RemedyBuilder& RemedyBuilder::add(FieldEdit::Action action, const Field& field, std::string json) {
  remedy_.edits.push_back({action, field.path_in(object_), std::move(json)});
  return *this;
}

RemedyBuilder& RemedyBuilder::set(const Field& field, std::string_view text) {
  return set_json(field, json_string(text));
}

RemedyBuilder& RemedyBuilder::set(const Field& field, std::int64_t number) {
  return set_json(field, std::to_string(number));
}

RemedyBuilder& RemedyBuilder::set_json(const Field& field, std::string json) {
  return add(FieldEdit::Action::kSet, field, std::move(json));
}

RemedyBuilder& RemedyBuilder::append_json(const Field& list, std::string json) {
  return add(FieldEdit::Action::kAppend, list, std::move(json));
}

RemedyBuilder& RemedyBuilder::remove(const Field& field) { return add(FieldEdit::Action::kRemove, field); }

RemedyBuilder& RemedyBuilder::rename(const Field& entry, std::string_view key) {
  add(FieldEdit::Action::kRename, entry);
  remedy_.edits.back().key = key;
  return *this;
}

RemedyBuilder& RemedyBuilder::move(const Field& entry, const Field& into_map) {
  add(FieldEdit::Action::kMove, entry);
  remedy_.edits.back().destination = into_map.path_in(object_);
  return *this;
}

RemedyBuilder& RemedyBuilder::quote(const Value& value) {
  const bool nested = value.is_object() || value.is_array();
  return add(FieldEdit::Action::kQuote, value, json_string(nested ? to_json(value) : value.text()));
}

RemedyBuilder& RemedyBuilder::make_map(const Value& value, std::string json) {
  return add(FieldEdit::Action::kMakeMap, value, std::move(json));
}

RemedyBuilder& RemedyBuilder::edits(std::vector<FieldEdit> more) {
  std::ranges::move(more, std::back_inserter(remedy_.edits));
  return *this;
}

RemedyBuilder& RemedyBuilder::sure(bool is_sure) {
  remedy_.sure = is_sure;
  return *this;
}

RemedyBuilder& RemedyBuilder::costs(Remedy::Cost cost) {
  remedy_.cost = cost;
  return *this;
}

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

}  // namespace usher
