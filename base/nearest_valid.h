#pragma once

#include <string>
#include <string_view>

namespace usher {

// Suggestions for a hint: the text with each run of characters that Kubernetes refuses turned into one dash.
std::string nearest_label_value(std::string_view text);
std::string nearest_label_key(std::string_view text);
std::string nearest_object_name(std::string_view text);
std::string nearest_dns_label(std::string_view text);

}  // namespace usher
