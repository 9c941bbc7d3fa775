#include <cstdint>
#include <cstdlib>

#include "manifest/placeholders.h"
#include "tests/manifest/support.h"

// A template is read without a crash, and masking keeps every offset.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace manifest = usher::manifest;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (manifest::MaskedTemplate(text).text().size() != size) std::abort();
  manifest::Rules rules = usher::testing::default_rules();
  rules.text.has_placeholders = true;
  rules.is_waived_by = [](std::string_view name, std::string_view rule) { return name == rule; };
  manifest::check(text, rules);
  if (manifest::edited(text, manifest::find_repairs(text, rules).edits).empty() != text.empty()) std::abort();
  return 0;
}
