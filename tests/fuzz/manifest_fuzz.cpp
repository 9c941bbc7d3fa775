#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "tests/manifest/support.h"

// Correction and repair never crash, and a repair leaves a text that was readable readable.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace manifest = usher::manifest;
  namespace testing = usher::testing;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const bool has_findings = !manifest::check(text, testing::default_rules()).findings.empty();
  const manifest::Edits edits = manifest::find_repairs(text, testing::default_rules()).edits;
  if (edits.empty()) return 0;
  if (!has_findings) std::abort();
  const bool was_readable = testing::data_as_json(text) != "refused";
  if (was_readable && testing::data_as_json(manifest::edited(text, edits)) == "refused") std::abort();
  return 0;
}
