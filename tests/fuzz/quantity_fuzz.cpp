#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/quantity.h"

using usher::Quantity;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto quantity = Quantity::parse({reinterpret_cast<const char*>(data), size});
  if (!quantity) return 0;
  const Quantity many = *quantity * INT64_MAX;
  if (many < *quantity || many + many < many || many > Quantity::unlimited()) std::abort();
  if (quantity->whole_units() < *quantity || quantity->holds(*quantity) < 1) std::abort();
  // Only the first 18 digits are read, so longer amounts need not come back exactly.
  if (*quantity < Quantity::units(100'000'000'000'000) && Quantity::parse(quantity->text()) != quantity) std::abort();
  return 0;
}
