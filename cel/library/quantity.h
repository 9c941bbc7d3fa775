#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cel/evaluation.h"

namespace usher::cel {

__extension__ using Wide = __int128;

// What a value of Kind::kQuantity points to. Unlike usher's own Quantity it has a sign and nine decimals.
struct Amount {
  static constexpr std::int64_t kOne = 1'000'000'000;

  Wide nanos = 0;
  // Kubernetes' isInteger() depends on the spelling: it is false for 1000m and for 1.5Gi.
  bool is_integer = true;
};

// quantity(text): a quantity, an error, or unknown for an amount above 10^28.
Val make_quantity(std::string_view text, Evaluation& evaluation);
Val make_quantity(Amount amount, Evaluation& evaluation);

// As the API server stores a container's resource: 1.5 is "1500m", and 4096Mi is "4Gi". Nothing if it is no quantity.
std::optional<std::string> canonical_quantity(std::string_view text);

}  // namespace usher::cel
