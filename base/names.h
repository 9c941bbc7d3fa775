#pragma once

#include <string_view>

namespace usher {

// Kubernetes' rules for names. Each function says what is wrong ("has more than one slash"), or nothing.
std::string_view label_key_error(std::string_view key);
std::string_view annotation_key_error(std::string_view key);
std::string_view label_value_error(std::string_view value);
std::string_view dns_subdomain_error(std::string_view name);
std::string_view dns_label_error(std::string_view name);
std::string_view dns1035_label_error(std::string_view name);

// The "batch" of "batch/v1". Empty for the core group.
std::string_view group_of(std::string_view api_version);

// Whether it is cpu, memory or the like, or is named as vendors name their devices.
bool looks_like_resource(std::string_view key);

}  // namespace usher
