#pragma once

#include <string_view>
#include <vector>

#include "policy/house_rule.h"
#include "policy/setting.h"

namespace usher::policy {

// `text` is the whole file, in which a mistake in an expression is then located.
std::vector<HouseRule> read_house_rules(const Setting& list, std::string_view text,
                                        std::span<const std::string_view> built_in_ids);

// From the keys `namespaces` and `namespaceSelector` of a map.
NamespaceScope read_namespace_scope(const Setting& map);
std::vector<std::string> texts_of(const Setting& list);

// The setting as kubectl would read it.
Document to_data(const Setting& setting);
// Two manifests in one, in the form of a rule's example. Either may be absent.
std::string example_diff(const Value& failing, const Value& passing);

}  // namespace usher::policy
