// USHER_MANIFESTS names another folder of valid manifests, and USHER_TRIALS the damages of each kind for a document.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "base/file.h"
#include "base/text.h"
#include "tests/manifest/damage.h"
#include "tests/manifest/support.h"
#include "tests/support/catch.h"

namespace usher::testing {
namespace {

std::string setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

// The YAML documents of a folder. `usher fix` has to leave each as it is.
std::vector<std::string> sound_documents(const std::string& folder) {
  std::vector<std::string> documents;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".yaml") continue;
    const std::string text = read_file(entry.path());
    for (const document::Piece& piece : document::split_documents(text)) {
      CHECK(fixed(piece.text) == piece.text);
      documents.emplace_back(piece.text);
    }
  }
  std::ranges::sort(documents);
  return documents;
}

bool has_same_data(std::string_view left, std::string_view right) {
  document::Tree one;
  document::Tree other;
  one.read({left});
  other.read({right});
  return !one.tape.fault && same_data(one.root(), other.root());
}

std::size_t count_findings(std::string_view text) { return manifest::check(text, default_rules()).findings.size(); }

// The lines from just before the first difference.
std::string around_difference(std::string_view sound, std::string_view other) {
  auto at = static_cast<std::size_t>(std::ranges::mismatch(sound, other).in2 - other.begin());
  at = other.rfind('\n', at - std::min<std::size_t>(at, 120)) + 1;
  return std::string(other.substr(at, 250));
}

}  // namespace

TEST_CASE("damage is reported, and is either undone or left alone", "[property]") {
  const std::vector<std::string> documents =
      sound_documents(setting("USHER_MANIFESTS", USHER_SOURCE_DIR "/tests/data/manifests"));
  const std::int64_t trials = parse_integer(setting("USHER_TRIALS", "20")).value();
  for (const Damage& damage : all_damages()) {
    CAPTURE(damage.name);
    std::mt19937 random(1);
    int tried = 0;
    int restored = 0;
    for (const std::string& document : documents) {
      for (std::int64_t trial = 0; trial < trials; ++trial) {
        const std::optional<Damaged> damaged = inflict(damage, document, random);
        if (!damaged) break;
        ++tried;
        const std::string repaired = fixed(damaged->broken);
        INFO("damaged:\n" << around_difference(damaged->sound, damaged->broken));
        if (repaired == damaged->broken) {
          CHECK(count_findings(damaged->broken) > 0);
          continue;
        }
        INFO("repaired:\n" << around_difference(damaged->sound, repaired));
        const bool same = has_same_data(repaired, damaged->sound);
        CHECK(same);
        restored += same ? 1 : 0;
      }
    }
    fmt::print("{:<28} {:>5} of {:>5} restored\n", damage.name, restored, tried);
    CHECK(tried > 0);
    CHECK(restored * 100 >= tried * damage.least_restored_percent);
  }
}

}  // namespace usher::testing
