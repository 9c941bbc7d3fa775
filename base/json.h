#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/value.h"

namespace usher {

struct JsonLimits {
  std::size_t depth = 200;
  std::size_t values = 300'000;
};

class JsonError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The text may be sound, but it is deeper or holds more values than JsonLimits allow.
class JsonLimitError : public JsonError {
 public:
  using JsonError::JsonError;
};

// The whole text, as a document that owns its strings. Throws JsonError.
Document parse_json(std::string_view text, JsonLimits limits = {});

struct JsonFailure {
  std::string cause;
  bool past_limit = false;
};

// The same for text that a user typed, since a throw costs a fifth of a review. After a fault, `document` holds a part.
std::optional<JsonFailure> try_parse_json(std::string_view text, Document& document, JsonLimits limits = {});

// Reads what an API server writes, again and again with the same memory. It leaves out only what no rule may read:
// `managedFields`, and the copy of the manifest that kubectl saves in an annotation.
// It keeps its peak memory, several times the size of the largest text: drop it after a large one.
class JsonReader {
 public:
  // With this much spare capacity in `text`, read() need not move it.
  static constexpr std::size_t kPadding = 64;

  explicit JsonReader(JsonLimits limits = {});
  JsonReader(JsonReader&&) noexcept;
  JsonReader& operator=(JsonReader&&) noexcept;
  ~JsonReader();

  // The nodes point into `text` and into this reader, until the next call. Throws JsonError.
  const Value& read(std::string& text);
  // Adds an entry to a map of the tree that was read last. `key` and `text` must live as long as that tree.
  void add_string(const Value& map, std::string_view key, std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string to_json(const Value& node);
// Appends `text` as a JSON string, quotes included.
void append_json_string(std::string& out, std::string_view text);

}  // namespace usher
