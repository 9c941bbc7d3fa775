#include "validators/patch/writer.h"

namespace usher::validators {

bool PatchWriter::can_write(const StringMap& map) {
  const Value& holder = map.base->at(map.via);
  // A template may lack its metadata. One without a spec is broken, and a patch would not help.
  const bool holder_fits = holder.is_object() || (!holder.is_set() && map.via == "metadata");
  return holder_fits && (map.node->is_object() || !map.node->is_set());
}

void PatchWriter::make_map(const Value& node, const FieldPath& path) {
  if (node.is_object()) return;
  std::string pointer = path.pointer();
  if (done_.insert(pointer).second) patch_.push_back({PatchStep::Action::kAddEmptyMap, std::move(pointer), {}});
}

void PatchWriter::set(const StringMap& map, std::string_view key, std::string_view value) {
  const Value& present = map[key];
  if (!can_write(map) || (present.is_string() && present.text() == value)) return;
  const FieldPath path = map.path(object_);
  make_map(map.base->at(map.via), FieldPath::of(*map.base, object_).child(map.via));
  make_map(*map.node, path);
  patch_.push_back({PatchStep::Action::kAddString, path.child(key).pointer(), std::string(value)});
}

void PatchWriter::remove(const StringMap& map, std::string_view key) {
  if (!(*map.node)[key].exists()) return;
  std::string pointer = map.path(object_).child(key).pointer();
  if (done_.insert(pointer).second) patch_.push_back({PatchStep::Action::kRemove, std::move(pointer), {}});
}

}  // namespace usher::validators
