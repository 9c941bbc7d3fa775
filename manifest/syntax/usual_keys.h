#pragma once

#include <string_view>
#include <vector>

#include "schema/schema.h"

#include "manifest/text/edit.h"

// What a key's name says about where it belongs, beyond what the schema demands. This only tells one reading of a
// broken text from another, and never refuses anything.
namespace usher::manifest {

using schema::usual_field;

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

}  // namespace usher::manifest
