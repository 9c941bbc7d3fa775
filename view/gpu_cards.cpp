#include "view/gpu_cards.h"

#include <algorithm>
#include <stdexcept>

#include "base/json.h"

namespace usher {
namespace {

std::int64_t card_amount(std::string_view text) {
  return std::clamp<std::int64_t>(parse_integer(text).value_or(0), 0, 1 << 30);
}

}  // namespace

std::vector<GpuCard> read_gpu_cards(std::string_view annotation) {
  std::vector<GpuCard> cards;
  if (trim(annotation).starts_with('[')) {
    try {
      const Document list = parse_json(annotation);
      for (const Value& card : list.root().items()) {
        cards.push_back({card_amount(card["count"].text()), card_amount(card["devmem"].text()),
                         card_amount(card["devcore"].text()), card["mode"].text() == "mig"});
      }
    } catch (const std::runtime_error&) {
      return {};
    }
  } else {
    // HAMi also writes each card as "id,shares,memory,cores,type,...,mode:".
    for (const std::string_view card : split(annotation, ':')) {
      const std::vector<std::string_view> fields = split(card, ',');
      if (fields.size() > 4)
        cards.push_back(
            {card_amount(fields[1]), card_amount(fields[2]), card_amount(fields[3]), fields.back() == "mig"});
    }
  }
  std::ranges::sort(cards);
  return cards;
}

}  // namespace usher
