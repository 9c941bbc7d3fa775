#pragma once

#include <yaml.h>

#include <algorithm>
#include <new>
#include <string_view>

namespace usher::document {

inline std::string_view view_of(const yaml_char_t* text) {
  return text == nullptr ? std::string_view() : reinterpret_cast<const char*>(text);
}

// Owns a libyaml parser and its latest event.
class YamlEvents {
 public:
  explicit YamlEvents(std::string_view input, yaml_encoding_t encoding = YAML_UTF8_ENCODING) : unread_(input) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_encoding(&parser_, encoding);
    yaml_parser_set_input(&parser_, read_chunk, &unread_);
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  // Null after an error.
  const yaml_event_t* next() {
    yaml_event_delete(&event_);
    return yaml_parser_parse(&parser_, &event_) == 0 ? nullptr : &event_;
  }
  const yaml_event_t& latest() const { return event_; }
  const yaml_parser_t& parser() const { return parser_; }

 private:
  // libyaml decodes all that it is handed before it parses any. Small chunks keep a parse that stops early cheap.
  static int read_chunk(void* source, unsigned char* buffer, std::size_t room, std::size_t* size) {
    constexpr std::size_t kChunk = 256;
    std::string_view& unread = *static_cast<std::string_view*>(source);
    *size = unread.copy(reinterpret_cast<char*>(buffer), std::min(room, kChunk));
    unread.remove_prefix(*size);
    return 1;
  }

  std::string_view unread_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace usher::document
