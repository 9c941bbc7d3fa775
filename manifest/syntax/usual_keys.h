#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "schema/schema.h"

#include "manifest/text/edit.h"

// What a key's name says about where it belongs, beyond what the schema demands. This only tells one reading of a
// broken text from another, and never refuses anything.
namespace usher::manifest {

using schema::usual_field;

// The object types that stand under a key, directly or as the items of a list. Whole objects are under "".
const std::set<const schema::Type*>& types_under(std::string_view key);

// The keys of a map named `outer` that could hold an entry `key`, or a list item that starts with that entry.
// `outer` is empty at the top of an object, and `key` is empty for an item that is a bare value.
std::vector<std::string_view> possible_parents(std::string_view outer, std::string_view key, bool is_item);

// Whether it is `labels`, `nodeSelector` or another map of labels.
bool holds_labels(std::string_view key);
// The same, or `annotations`.
bool holds_strings(std::string_view key);
// Whether the value of this field may be a sentence or a script.
bool holds_free_text(std::string_view key);
// Whether authors seldom write this field, so that another reading is more likely.
bool is_rare_field(const schema::Type& holder, std::string_view key);

bool is_usually_an_annotation(std::string_view key);
bool is_usually_a_label(std::string_view key);
bool is_usually_a_node_label(std::string_view key);
// Whether the entry looks like a field or a resource that has strayed into this map of strings. Such a map takes any
// key, so that it does says nothing.
bool is_foreign_to(std::string_view map, std::string_view key, std::string_view value);

}  // namespace usher::manifest
