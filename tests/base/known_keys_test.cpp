#include "base/known_keys.h"

#include <algorithm>
#include <random>
#include <string>

#include "base/text.h"
#include "tests/support/catch.h"

namespace usher {

TEST_CASE("each known key is found, and nothing else is") {
  for (const KnownKey& known : known_keys()) CHECK(find_known_key(known.key) == &known);
  CHECK(find_known_key("") == nullptr);
  CHECK(find_known_key("Kueue.x-k8s.io/queue-name") == nullptr);
  CHECK(find_known_key(std::string(500, 'a')) == nullptr);
}

TEST_CASE("no typo of a known key is lost by the index") {
  std::mt19937 random(1);
  for (const KnownKey& known : known_keys()) {
    for (int trial = 0; trial < 100; ++trial) {
      std::string typo(known.key);
      for (std::size_t edit = 0; edit < kMostEditsInTypo; ++edit) {
        const std::size_t at = random() % typo.size();
        const std::size_t taken = random() % 2;
        const std::size_t brought = random() % 2;
        typo.replace(at, taken, brought, static_cast<char>(random()));
      }
      if (trial % 2 == 0) std::ranges::replace(typo, 'e', 'E');
      CAPTURE(typo);
      REQUIRE(std::ranges::count(known_keys_like(typo), &known) == 1);
    }
  }
}

TEST_CASE("the usual keys of other programs are like no known key") {
  CHECK(known_keys_like(GENERATE("app.kubernetes.io/name", "helm.sh/chart", "", "a")).empty());
}

}  // namespace usher
