#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "diagnostic/finding.h"

namespace usher::inspect {

using Json = nlohmann::ordered_json;

Json text_or_null(const std::string& text);
// [{"text": ..., "patch": [...]}], best first. A remedy without a tried edit has no patch.
Json remedies_json(const Finding& finding);

// As every `--format json` prints it: indented, with a last line end, and U+FFFD for bytes that are not UTF-8.
std::string dumped(const Json& json);

}  // namespace usher::inspect
