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
  // Most of a fuzzer's texts are one fault after another, and trying readings of each would take all its time.
  // A small budget stops that, and lets the fuzzer reach the end of the budget too.
  manifest::Rules rules = testing::default_rules();
  rules.bytes_to_try = 48 << 10;
  // Both commands make the same search, so a text gets one of them, and the other only to compare.
  if (size % 2 == 0) {
    manifest::check(text, rules);
    return 0;
  }
  const manifest::Edits edits = manifest::find_repairs(text, rules).edits;
  if (edits.empty()) return 0;
  if (manifest::check(text, rules).findings.empty()) std::abort();
  const bool was_readable = testing::data_as_json(text) != "refused";
  if (was_readable && testing::data_as_json(manifest::edited(text, edits)) == "refused") std::abort();
  return 0;
}
