#include "document/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "document/encoding.h"
#include "document/layout.h"
#include "document/tree.h"

namespace usher::document {

void for_each_object(std::string_view text, std::string_view file, const std::function<void(const Value&)>& visit) {
  // Room for what kubectl prints for 5,000 nodes, several times over.
  constexpr Limits kClusterLimits{.values = 30'000'000};
  const std::optional<std::string> decoded = from_utf16(text);
  if (decoded) text = *decoded;
  Tape tape;
  for (const Piece& piece : split_documents(text)) {
    read_piece(piece, kClusterLimits, tape);
    try {
      if (!tape.refused()) visit_objects(tape, kClusterLimits, visit);
    } catch (const ParseError& fault) {
      tape.fault = fault;
    }
    if (!tape.refused()) continue;
    const std::string_view before(text.data(), piece.text.data() + tape.fault->offset);
    throw std::runtime_error(fmt::format("{}:{}:{}: {}", file, std::ranges::count(before, '\n') + 1,
                                         column_of(before, before.size()) + 1, tape.fault->problem));
  }
}

}  // namespace usher::document
