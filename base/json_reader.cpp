#include <fmt/core.h>
#include <simdjson.h>

#include "base/json.h"
#include "base/keys.h"
#include "base/text.h"

namespace usher {
namespace {

namespace ondemand = simdjson::ondemand;
using simdjson::error_code;

static_assert(JsonReader::kPadding >= simdjson::SIMDJSON_PADDING);

// Two thirds of a real review, which no rule reads.
bool is_bulk(const Value& holder, std::string_view key, ondemand::value& value) {
  // kubectl's copy of the manifest matters only by its size, and only if that nears the limit for annotations.
  constexpr std::size_t kHarmlessCopy = 32 << 10;
  if (key == "managedFields") return holder.key() == "metadata";
  return key == keys::kLastApplied && holder.key() == "annotations" && value.raw_json_token().size() < kHarmlessCopy;
}

enum class Reading {
  kBorrowing,  // without the bulk, and with strings that stay the parser's
  kWhole,
};

// The on-demand parser lets us step over the bulk, and takes integers of any size, which the DOM parser does not.
class TreeBuilder {
 public:
  TreeBuilder(Document& tree, JsonLimits limits, Reading how) : tree_(tree), limits_(limits), how_(how) {}

  // `value` is a document at the top, and a value below it.
  template <class Json>
  error_code add(Json& value, Value* parent, std::string_view key, std::size_t depth) {
    if (tree_.node_count() >= limits_.values) return simdjson::CAPACITY;
    if (depth > limits_.depth) return simdjson::DEPTH_ERROR;
    ondemand::json_type type{};
    SIMDJSON_TRY(value.type().get(type));
    switch (type) {
      case ondemand::json_type::object:
        return add_members(value.get_object(), tree_.add(parent, key, Type::kObject), depth);
      case ondemand::json_type::array: return add_items(value.get_array(), tree_.add(parent, key, Type::kArray), depth);
      case ondemand::json_type::string: {
        std::string_view text;
        SIMDJSON_TRY(value.get_string().get(text));
        tree_.add(parent, key, Type::kString, held(text));
        return simdjson::SUCCESS;
      }
      case ondemand::json_type::number: {
        const std::string_view literal = value.raw_json_token();
        tree_.add(parent, key, Type::kNumber, held(trim(literal)));
        return value.get_double().error();
      }
      case ondemand::json_type::boolean: {
        bool truth = false;
        SIMDJSON_TRY(value.get_bool().get(truth));
        tree_.add(parent, key, Type::kBoolean, truth ? "true" : "false");
        return simdjson::SUCCESS;
      }
      default: {
        bool null = false;
        SIMDJSON_TRY(value.is_null().get(null));
        tree_.add(parent, key, Type::kNull);
        return null ? simdjson::SUCCESS : simdjson::N_ATOM_ERROR;
      }
    }
  }

 private:
  std::string_view held(std::string_view text) { return how_ == Reading::kWhole ? tree_.keep(text) : text; }

  error_code add_items(simdjson::simdjson_result<ondemand::array> items, Value& array, std::size_t depth) {
    SIMDJSON_TRY(items.error());
    for (auto item : items.value_unsafe()) {
      SIMDJSON_TRY(item.error());
      SIMDJSON_TRY(add(item.value_unsafe(), &array, {}, depth + 1));
    }
    return simdjson::SUCCESS;
  }

  error_code add_members(simdjson::simdjson_result<ondemand::object> members, Value& object, std::size_t depth) {
    SIMDJSON_TRY(members.error());
    for (auto member : members.value_unsafe()) {
      std::string_view key;
      SIMDJSON_TRY(member.unescaped_key().get(key));
      ondemand::value& value = member.value_unsafe().value();
      if (how_ == Reading::kWhole || !is_bulk(object, key, value))
        SIMDJSON_TRY(add(value, &object, held(key), depth + 1));
    }
    return simdjson::SUCCESS;
  }

  Document& tree_;
  JsonLimits limits_;
  Reading how_;
};

std::string_view in_plain_words(error_code error) {
  switch (error) {
    case simdjson::EMPTY: return "it is empty";
    case simdjson::UTF8_ERROR: return "it is not UTF-8";
    case simdjson::UNCLOSED_STRING: return "a string is never closed";
    case simdjson::UNESCAPED_CHARS: return "a string holds a line break or another control character";
    case simdjson::STRING_ERROR: return "a string holds an invalid escape";
    case simdjson::NUMBER_ERROR: return "a number is invalid";
    case simdjson::INCOMPLETE_ARRAY_OR_OBJECT: return "a bracket or brace is never closed";
    default: return "a comma, colon, quote or bracket is missing or left over";
  }
}

std::optional<JsonFailure> read_into(Document& tree, std::string& text, ondemand::parser& parser, JsonLimits limits,
                                     Reading how) {
  if (text.capacity() < text.size() + JsonReader::kPadding) text.reserve(text.size() + JsonReader::kPadding);
  ondemand::document document;
  if (const auto error = parser.iterate(text.data(), text.size(), text.capacity()).get(document)) {
    return JsonFailure{std::string(in_plain_words(error))};
  }
  const error_code error = TreeBuilder(tree, limits, how).add(document, nullptr, {}, 0);
  if (error == simdjson::CAPACITY) return JsonFailure{fmt::format("more than {} values", limits.values), true};
  if (error == simdjson::DEPTH_ERROR)
    return JsonFailure{fmt::format("nested more than {} levels deep", limits.depth), true};

  const char* place = nullptr;
  const bool stopped_early = document.is_alive() && document.current_location().get(place) == simdjson::SUCCESS;
  if (error == simdjson::SUCCESS) {
    if (!stopped_early) return std::nullopt;
    return JsonFailure{fmt::format("more text follows its end, at byte {}", place - text.data())};
  }
  if (!stopped_early) return JsonFailure{std::string(in_plain_words(error))};
  return JsonFailure{fmt::format("{}, near byte {}", in_plain_words(error), place - text.data())};
}

void throw_if(const std::optional<JsonFailure>& fault) {
  if (fault && fault->past_limit) throw JsonLimitError(fault->cause);
  if (fault) throw JsonError(fault->cause);
}

}  // namespace

struct JsonReader::State {
  JsonLimits limits;
  ondemand::parser parser;
  Document tree;
};

JsonReader::JsonReader(JsonLimits limits) : state_(std::make_unique<State>()) { state_->limits = limits; }
JsonReader::JsonReader(JsonReader&&) noexcept = default;
JsonReader& JsonReader::operator=(JsonReader&&) noexcept = default;
JsonReader::~JsonReader() = default;

const Value& JsonReader::read(std::string& text) {
  state_->tree.clear();
  throw_if(read_into(state_->tree, text, state_->parser, state_->limits, Reading::kBorrowing));
  return state_->tree.root();
}

void JsonReader::add_string(const Value& map, std::string_view key, std::string_view text) {
  state_->tree.add(const_cast<Value*>(&map), key, Type::kString, text);
}

std::optional<JsonFailure> try_parse_json(std::string_view text, Document& document, JsonLimits limits) {
  // Making a parser costs more than reading an annotation does, so each thread keeps a small one.
  constexpr std::size_t kSmall = 4096;
  thread_local ondemand::parser kept;
  ondemand::parser own;

  std::string padded;
  padded.reserve(text.size() + JsonReader::kPadding);
  padded.assign(text);
  return read_into(document, padded, text.size() <= kSmall ? kept : own, limits, Reading::kWhole);
}

Document parse_json(std::string_view text, JsonLimits limits) {
  Document document;
  throw_if(try_parse_json(text, document, limits));
  return document;
}

}  // namespace usher
