#include "validators/patch/writer.h"

namespace usher::validators {

bool PatchWriter::can_write(const StringMap& map) {
  const auto takes_entries = [](const Value& value) { return value.is_object() || !value.is_set(); };
  if (map.home != nullptr) {
    const Value* holder = map.home;
    for (const std::string_view key : split(map.home_keys, '.')) {
      holder = &holder->at(key);
      if (!takes_entries(*holder)) return false;
    }
    return takes_entries((*holder)[map.name]);
  }
  const Value& holder = map.base->at(map.via);
  // A template may lack its metadata. One without a spec is broken, and a patch would not help.
  return (holder.is_object() || (!holder.is_set() && map.via == "metadata")) && takes_entries(*map.node);
}

void PatchWriter::make_map(const FieldPath& path) {
  if (path.find(object_).is_object()) return;
  make_map(path.parent());
  std::string pointer = path.pointer();
  if (done_.insert(pointer).second) patch_.push_back({PatchStep::Action::kAddEmptyMap, std::move(pointer), {}});
}

void PatchWriter::set(const StringMap& map, std::string_view key, std::string_view value) {
  const Value& present = map[key];
  if (!can_write(map) || (present.is_string() && present.text() == value)) return;
  const FieldPath path = map.path(object_);
  if (map.home != nullptr || !map.node->is_object()) make_map(path);
  patch_.push_back({PatchStep::Action::kAddString, path.child(key).pointer(), std::string(value)});
}

void PatchWriter::remove(const StringMap& map, std::string_view key) {
  if (!map.as_written()[key].exists()) return;
  std::string pointer = map.path(object_).child(key).pointer();
  if (done_.insert(pointer).second) patch_.push_back({PatchStep::Action::kRemove, std::move(pointer), {}});
}

}  // namespace usher::validators
