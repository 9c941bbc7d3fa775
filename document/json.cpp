#include <nlohmann/json.hpp>

#include <algorithm>

#include "document/scalar.h"
#include "document/tape.h"

namespace usher::document {
namespace {

// Writes the parser's events on a tape. They carry no position, so it walks the text beside them.
class JsonTapeWriter : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonTapeWriter(std::string_view text, const Limits& limits, Tape& tape) : text_(text), limits_(limits), tape_(tape) {}

  bool null() override { return word(Type::kNull, ""); }
  bool boolean(bool value) override { return word(Type::kBoolean, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return word(Type::kNumber, std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return word(Type::kNumber, std::to_string(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return word(Type::kNumber, json_number(value));
  }
  bool key(string_t& value) override { return string(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Type::kObject); }
  bool start_array(std::size_t /*size*/) override { return open(Type::kArray); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool string(string_t& value) override {
    const std::size_t begin = next_start();
    std::size_t end = begin + 1;
    while (text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    return append(Type::kString, Style::kQuoted, tape_.keep(value, text_, begin + 1), begin, end + 1);
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // Its text runs "[id] parse error at line 1, column 2: syntax error while ... - CAUSE; last read: ...".
    std::string_view cause = error.what();
    if (const std::size_t dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    tape_.fault = {ParseError::Kind::kJson, next_start(), std::string(cause.substr(0, cause.find("; last read")))};
    return false;
  }

 private:
  std::size_t next_start() const { return std::min(text_.find_first_not_of(" \t\r\n,:", at_), text_.size()); }

  bool append(Type type, Style style, std::string_view value, std::size_t begin, std::size_t end) {
    const auto index = static_cast<std::uint32_t>(tape_.tokens.size());
    const auto first = static_cast<std::uint32_t>(begin);
    tape_.tokens.push_back(
        {value, first, first, static_cast<std::uint32_t>(end), index + 1, index, type, style, index > 0});
    at_ = end;
    if (index == limits_.values) tape_.fault = too_many_values(begin, limits_);
    return !tape_.fault;
  }

  bool word(Type type, std::string_view value) {
    const std::size_t begin = next_start();
    const std::size_t end = std::min(text_.find_first_of(" \t\r\n,]}", begin), text_.size());
    return append(type, Style::kPlain, tape_.keep(value, text_, begin), begin, end);
  }

  bool open(Type type) {
    const std::size_t begin = next_start();
    if (open_.size() == limits_.depth) tape_.fault = too_deep(begin, limits_);
    open_.push_back(tape_.tokens.size());
    return append(type, Style::kFlow, {}, begin, begin + 1);
  }

  bool close() {
    at_ = next_start() + 1;
    Token& token = tape_.tokens[open_.back()];
    token.end = static_cast<std::uint32_t>(at_);
    token.next = static_cast<std::uint32_t>(tape_.tokens.size());
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  const Limits& limits_;
  Tape& tape_;
  std::size_t at_ = 0;
  std::vector<std::size_t> open_;
};

}  // namespace

void read_json(std::string_view text, const Limits& limits, Tape& tape) {
  tape.json = true;
  JsonTapeWriter writer(text, limits, tape);
  if (!nlohmann::json::sax_parse(text, &writer)) tape.tokens.clear();
}

}  // namespace usher::document
