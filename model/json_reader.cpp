#include <fmt/core.h>
#include <simdjson.h>

#include "model/json.h"
#include "model/keys.h"
#include "model/text.h"

namespace usher::model {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(JsonReader::kPadding >= simdjson::SIMDJSON_PADDING);

[[noreturn, gnu::cold]] void refuse_past_limit(std::string_view what, std::size_t limit, std::string_view unit) {
  throw JsonLimitError(fmt::format("{} {} {}", what, limit, unit));
}

// The bulk of a real object, which no rule reads: managedFields, kubectl's saved copy, a pod's volumes, and a
// container's environment, mounts, probes and so on.
class Bulk {
 public:
  explicit Bulk(const Node& object) : holder_(holder_of(object)) {}

  bool holds(std::string_view key, ondemand::value& value) const {
    // kubectl's copy of the manifest matters only by its size, and only if that nears the limit for annotations.
    constexpr std::size_t kHarmlessCopy = 32 << 10;
    switch (holder_) {
      case Holder::kAnnotations: return key == keys::kLastApplied && value.raw_json_token().size() < kHarmlessCopy;
      case Holder::kMetadata: return key == "managedFields";
      case Holder::kSpec: return key == "volumes";
      case Holder::kContainer: return key != "name" && key != "resources" && key != "restartPolicy";
      case Holder::kOther: break;
    }
    return false;
  }

 private:
  enum class Holder { kOther, kMetadata, kAnnotations, kSpec, kContainer };

  static Holder holder_of(const Node& object) {
    if (object.key() == "metadata") return Holder::kMetadata;
    if (object.key() == "annotations") return Holder::kAnnotations;
    if (object.key() == "spec") return Holder::kSpec;
    const Node* list = object.parent();
    const bool in_pod_spec =
        list != nullptr && list->is_array() && list->parent() != nullptr && list->parent()->key() == "spec";
    return in_pod_spec && (list->key() == "containers" || list->key() == "initContainers") ? Holder::kContainer
                                                                                           : Holder::kOther;
  }

  Holder holder_;
};

enum class Reading {
  kBorrowing,  // without the bulk, and with strings that stay the parser's
  kWhole,
};

// The on-demand parser lets us step over the bulk, and takes integers of any size, which the DOM parser does not.
class TreeBuilder {
 public:
  TreeBuilder(Document& tree, JsonLimits limits, Reading how) : tree_(tree), limits_(limits), how_(how) {}

  // `value` is a document at the top, and a value below it.
  template <class Value>
  void add(Value& value, Node* parent, std::string_view key, std::size_t depth) {
    if (tree_.node_count() >= limits_.values) refuse_past_limit("more than", limits_.values, "values");
    if (depth > limits_.depth) refuse_past_limit("nested more than", limits_.depth, "levels deep");
    switch (value.type().value()) {
      case ondemand::json_type::object:
        add_members(value.get_object().value(), tree_.add(parent, key, Type::kObject), depth);
        break;
      case ondemand::json_type::array: {
        Node& array = tree_.add(parent, key, Type::kArray);
        for (ondemand::value item : value.get_array()) add(item, &array, {}, depth + 1);
        break;
      }
      case ondemand::json_type::string: tree_.add(parent, key, Type::kString, held(value.get_string().value())); break;
      case ondemand::json_type::number: {
        const std::string_view literal = value.raw_json_token();
        static_cast<void>(value.get_double().value());
        tree_.add(parent, key, Type::kNumber, held(trim(literal)));
        break;
      }
      case ondemand::json_type::boolean:
        tree_.add(parent, key, Type::kBoolean, value.get_bool().value() ? "true" : "false");
        break;
      default:
        if (!value.is_null().value()) throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
        tree_.add(parent, key, Type::kNull);
    }
  }

 private:
  std::string_view held(std::string_view text) { return how_ == Reading::kWhole ? tree_.keep(text) : text; }

  void add_members(ondemand::object members, Node& object, std::size_t depth) {
    const Bulk bulk(object);
    for (ondemand::field member : members) {
      const std::string_view key = member.unescaped_key().value();
      if (how_ == Reading::kWhole || !bulk.holds(key, member.value()))
        add(member.value(), &object, held(key), depth + 1);
    }
  }

  Document& tree_;
  JsonLimits limits_;
  Reading how_;
};

std::string_view in_plain_words(simdjson::error_code error) {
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

void read_into(Document& tree, std::string& text, ondemand::parser& parser, JsonLimits limits, Reading how) {
  if (text.capacity() < text.size() + JsonReader::kPadding) text.reserve(text.size() + JsonReader::kPadding);
  ondemand::document document;
  if (const auto error = parser.iterate(text.data(), text.size(), text.capacity()).get(document)) {
    throw JsonError(std::string(in_plain_words(error)));
  }
  const char* place = nullptr;
  try {
    TreeBuilder(tree, limits, how).add(document, nullptr, {}, 0);
  } catch (const simdjson::simdjson_error& error) {
    if (!document.is_alive() || document.current_location().get(place) != simdjson::SUCCESS) {
      throw JsonError(std::string(in_plain_words(error.error())));
    }
    throw JsonError(fmt::format("{}, near byte {}", in_plain_words(error.error()), place - text.data()));
  }
  if (document.current_location().get(place) == simdjson::SUCCESS) {
    throw JsonError(fmt::format("more text follows its end, at byte {}", place - text.data()));
  }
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

const Node& JsonReader::read(std::string& text) {
  state_->tree.clear();
  read_into(state_->tree, text, state_->parser, state_->limits, Reading::kBorrowing);
  return state_->tree.root();
}

Document parse_json(std::string_view text, JsonLimits limits) {
  // Making a parser costs more than reading an annotation does, so each thread keeps a small one.
  constexpr std::size_t kSmall = 4096;
  thread_local ondemand::parser kept;
  ondemand::parser own;

  std::string padded;
  padded.reserve(text.size() + JsonReader::kPadding);
  padded.assign(text);
  Document document;
  read_into(document, padded, text.size() <= kSmall ? kept : own, limits, Reading::kWhole);
  return document;
}

}  // namespace usher::model
