#include "document/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "document/encoding.h"
#include "document/layout.h"
#include "document/tree.h"

namespace usher::document {
namespace {

constexpr const char* kUnreadCause = "text follows the end of a document: write a line of \"---\" before it";

// Documents are cut apart only at line feeds. Nothing if no line ends in a carriage return alone.
std::optional<std::string> with_line_feeds(std::string_view text) {
  std::optional<std::string> mended;
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string_view::npos; ++at) {
    if (text.substr(at).starts_with("\r\n")) continue;
    if (!mended) mended.emplace(text);
    (*mended)[at] = '\n';
  }
  return mended;
}

}  // namespace

void for_each_object(std::string_view text, std::string_view file, const std::function<void(const Value&)>& visit) {
  // Room for what kubectl prints for 5,000 nodes, several times over.
  constexpr Limits kClusterLimits{.values = 30'000'000};
  const std::optional<std::string> decoded = from_utf16(text);
  if (decoded) text = *decoded;
  const std::optional<std::string> mended = with_line_feeds(text);
  if (mended) text = *mended;
  Tape tape;
  for (const Piece& piece : split_documents(text)) {
    read_piece(piece, kClusterLimits, tape);
    try {
      if (!tape.refused()) visit_objects(tape, kClusterLimits, visit);
    } catch (const ParseError& fault) {
      tape.fault = fault;
    }
    if (!tape.fault) continue;
    const std::string_view before(text.data(), piece.text.data() + tape.fault->offset);
    throw std::runtime_error(fmt::format("{}:{}:{}: {}", file, std::ranges::count(before, '\n') + 1,
                                         column_of(before, before.size()) + 1,
                                         tape.refused() ? tape.fault->problem : kUnreadCause));
  }
}

}  // namespace usher::document
