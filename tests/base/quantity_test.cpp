#include "base/quantity.h"

#include <rapidcheck.h>

#include "tests/support/catch.h"

namespace usher {

TEST_CASE("a quantity is read in each of Kubernetes' notations") {
  const auto [written, meant] = GENERATE(table<std::string, std::string>({
      {"8", "8"},
      {"+8", "8"},
      {"500m", "500m"},
      {"0.5", "500m"},
      {".5", "500m"},
      {"2.", "2"},
      {"1k", "1000"},
      {"1Ki", "1024"},
      {"1.5Gi", "1536Mi"},
      {"2G", "2G"},
      {"2e3", "2000"},
      {"2E3", "2000"},
      {"1E", "1E"},
      {"12e-1", "1200m"},
      {"1n", "1m"},
      {"1500u", "2m"},
      {"0", "0"},
      {"0e999999999999", "0"},
      {"1e400", "unlimited"},
  }));
  CAPTURE(written);
  CHECK(Quantity::parse(written).value().text() == meant);
}

TEST_CASE("other text is no quantity") {
  const std::string text =
      GENERATE("", ".", "Gi", "-1", "1 Gi", "1 ", "1gi", "1KB", "1K", "1.2.3", "1e", "1e1.5", "0x10");
  CAPTURE(text);
  CHECK_FALSE(Quantity::parse(text));
}

TEST_CASE("quantities stay exact past 64 bits, and then saturate") {
  const Quantity memory = *Quantity::parse("1816Gi");
  CHECK((memory * 10'000).text() == "18160000Gi");
  CHECK((memory * 10'000).holds(memory) == 10'000);
  CHECK(memory * INT64_MAX * INT64_MAX == Quantity::unlimited());
  CHECK(Quantity::unlimited() + memory == Quantity::unlimited());
  CHECK(Quantity::unlimited() - memory == Quantity::unlimited());
  CHECK((memory - memory * 2).is_zero());
}

TEST_CASE("a quantity reads back from its own text") {
  CHECK(rc::check([](std::uint32_t digits) {
    const auto suffix = *rc::gen::element<std::string>("", "m", "k", "M", "G", "Ki", "Mi", "Gi");
    const auto quantity = Quantity::parse(std::to_string(digits) + suffix);
    RC_ASSERT(quantity.has_value());
    RC_ASSERT((Quantity::parse(quantity->text()) == quantity));
  }));
}

}  // namespace usher
