#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "document/encoding.h"
#include "document/feed.h"
#include "document/locator.h"
#include "document/scalar.h"
#include "document/tape.h"
#include "document/yaml_events.h"

namespace usher::document {
namespace {

// Writes libyaml's events on a tape, and refuses what kubectl's own parser refuses beyond libyaml.
class TapeWriter {
 public:
  TapeWriter(std::string_view text, std::size_t start, bool masks, const Limits& limits, Tape& tape)
      : text_(text), start_(start), masks_(masks), feed_(text.substr(start), masks), limits_(limits), tape_(tape) {}

  void run() {
    YamlEvents events(feed_.input());
    while (!tape_.fault) {
      const yaml_event_t* event = events.next();
      if (event == nullptr) {
        fail_as(events.parser());
      } else if (event->type == YAML_DOCUMENT_END_EVENT || event->type == YAML_STREAM_END_EVENT) {
        return note_unread(offset_of(event->end_mark));
      } else {
        take(*event);
      }
    }
    while (!open_.empty()) close(std::nullopt);
  }

 private:
  struct Size {
    std::size_t values = 0;
    std::size_t weight = 0;
  };
  struct Open {
    std::uint32_t token = 0;
    std::uint32_t children = 0;
    Size before;
    bool anchored = false;
  };

  std::uint32_t offset_of(const yaml_mark_t& mark) const {
    return static_cast<std::uint32_t>(start_ + feed_.offset_of(mark.index));
  }

  void fail(ParseError fault) {
    if (!tape_.fault) tape_.fault = std::move(fault);
  }
  void refuse(std::size_t offset, std::string cause) { fail({ParseError::Kind::kValue, offset, std::move(cause)}); }

  void fail_as(const yaml_parser_t& parser) {
    if (parser.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser.error == YAML_READER_ERROR) {
      const std::size_t characters = count_characters(feed_.input().substr(0, parser.problem_offset));
      return fail({ParseError::Kind::kFatal, start_ + feed_.offset_of(characters),
                   fmt::format("the control character U+{:04X} cannot stand in YAML", parser.problem_value)});
    }
    // libyaml misses a key's colon only on a later line.
    const bool at_key = std::string_view(parser.problem) == "could not find expected ':'";
    fail({ParseError::Kind::kGrammar, offset_of(at_key ? parser.context_mark : parser.problem_mark), parser.problem});
  }

  std::size_t skip_space(std::size_t at) const {
    constexpr std::string_view kSpace = " \t\r\n";
    at = text_.find_first_not_of(kSpace, at);
    while (at < text_.size() && text_[at] == '#') at = text_.find_first_not_of(kSpace, text_.find('\n', at));
    return std::min(at, text_.size());
  }

  void note_unread(std::size_t at) {
    at = skip_space(at);
    while (text_.substr(at).starts_with("...")) at = skip_space(at + 3);
    if (at < text_.size()) fail({ParseError::Kind::kUnread, at, "the document ends before this line"});
  }

  void take(const yaml_event_t& event) {
    switch (event.type) {
      case YAML_SCALAR_EVENT: return scalar(event);
      case YAML_ALIAS_EVENT: return alias(event);
      case YAML_SEQUENCE_START_EVENT: {
        const auto& list = event.data.sequence_start;
        return open(event, Type::kArray, list.style == YAML_FLOW_SEQUENCE_STYLE, list.anchor, list.tag);
      }
      case YAML_MAPPING_START_EVENT: {
        const auto& map = event.data.mapping_start;
        return open(event, Type::kObject, map.style == YAML_FLOW_MAPPING_STYLE, map.anchor, map.tag);
      }
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: return close(offset_of(event.end_mark));
      default: return;
    }
  }

  Token start_token(const yaml_event_t& event, const yaml_char_t* anchor, const yaml_char_t* tag) {
    Token token;
    token.target = static_cast<std::uint32_t>(tape_.tokens.size());
    token.next = token.target + 1;
    token.begin = offset_of(event.start_mark);
    token.end = offset_of(event.end_mark);
    token.in_flow = !open_.empty() && tape_.tokens[open_.back().token].style == Style::kFlow;
    std::size_t content = token.begin;
    for (const yaml_char_t* property : {anchor, tag}) {
      if (property != nullptr) content = skip_space(text_.find_first_of(" \t\r\n", content));
    }
    token.content = static_cast<std::uint32_t>(std::min<std::size_t>(content, token.end));
    if (anchor != nullptr) anchors_[std::string(view_of(anchor))] = token.target;
    return token;
  }

  void append(const Token& token, Type type, Size size) {
    size_.values += size.values;
    size_.weight += size.weight;
    if (size_.weight > limits_.values) fail(too_many_values(token.begin, limits_));
    if (!open_.empty()) check_place(token, type);
    if (tape_.fault) return;
    if (!open_.empty()) ++open_.back().children;
    tape_.tokens.push_back(token);
  }

  bool holds_merge(const Open& open) const {
    return tape_.tokens[open.token].type == Type::kArray && open.token > 0 && tape_.tokens[open.token - 1].merges;
  }

  bool expects_key() const {
    return !open_.empty() && tape_.tokens[open_.back().token].type == Type::kObject && open_.back().children % 2 == 0;
  }

  void check_place(const Token& token, Type type) {
    if (expects_key()) {
      if (type == Type::kNull) refuse(token.begin, "a key is empty or null");
      if (type == Type::kArray || type == Type::kObject) refuse(token.begin, "a map or a list stands as a key");
    } else if (type != Type::kObject) {
      const bool is_list = type == Type::kArray && token.style != Style::kAlias;
      if (holds_merge(open_.back()) || (tape_.tokens.back().merges && !is_list)) {
        refuse(token.begin, "\"<<\" takes a map, or a list of maps");
      }
    }
  }

  void open(const yaml_event_t& event, Type type, bool flow, const yaml_char_t* anchor, const yaml_char_t* tag) {
    Token token = start_token(event, anchor, tag);
    token.type = type;
    token.style = flow ? Style::kFlow : Style::kBlock;
    if (open_.size() == limits_.depth) fail(too_deep(token.begin, limits_));
    const Size before = size_;
    append(token, type, {1, 1});
    if (!tape_.fault) open_.push_back({token.target, 0, before, anchor != nullptr});
  }

  void close(std::optional<std::uint32_t> end) {
    const Open open = open_.back();
    open_.pop_back();
    Token& token = tape_.tokens[open.token];
    token.next = static_cast<std::uint32_t>(tape_.tokens.size());
    // Without a bracket, libyaml's mark is at whatever comes next.
    const char bracket = token.type == Type::kObject ? '{' : '[';
    const bool bracketed = end && token.style == Style::kFlow && text_[token.content] == bracket;
    if (bracketed) last_end_ = *end;
    token.end = std::max(last_end_, token.content);
    if (open.anchored) sizes_[open.token] = {size_.values - open.before.values, size_.weight - open.before.weight};
  }

  void alias(const yaml_event_t& event) {
    Token token = start_token(event, nullptr, nullptr);
    const std::string_view name = view_of(event.data.alias.anchor);
    const std::uint32_t* target = find(anchors_, name);
    if (target == nullptr) {
      return refuse(token.begin, fmt::format("no anchor {} comes before this alias in its document",
                                             quote("&" + std::string(name))));
    }
    const auto size = sizes_.find(*target);
    if (size == sizes_.end()) return refuse(token.begin, "this alias stands inside the value that it names");
    token.style = Style::kAlias;
    token.target = *target;
    last_end_ = token.end;
    append(token, tape_.tokens[*target].type, size->second);
    if (size_.values > 1000 && size_.values > 100 * tape_.tokens.size()) {
      fail({ParseError::Kind::kFatal, token.begin,
            "aliases make the document over 100 times as large as it is written"});
    }
  }

  void scalar(const yaml_event_t& event) {
    const auto& data = event.data.scalar;
    Token token = start_token(event, data.anchor, data.tag);
    const bool double_quoted = data.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    const bool quoted = double_quoted || data.style == YAML_SINGLE_QUOTED_SCALAR_STYLE;
    if (quoted) {
      token.style = Style::kQuoted;
    } else if (data.style != YAML_PLAIN_SCALAR_STYLE) {
      token.style = Style::kBlockText;
      token.end = static_cast<std::uint32_t>(text_.find_last_not_of(" \r\n", token.end - 1) + 1);
    }
    const std::string_view value(reinterpret_cast<const char*>(data.value), data.length);
    const std::size_t first = token.content + (quoted ? 1 : 0);
    token.text =
        masks_ ? tape_.keep(Feed::unmasked(value, double_quoted), text_, first) : tape_.keep(value, text_, first);
    token.type = Type::kString;
    if (double_quoted && token.text.size() + 2 != token.end - token.content) check_escapes(token);
    if (token.in_flow && token.style == Style::kPlain && value.find('?') != std::string_view::npos) {
      refuse(token.content, "between brackets, a value with \"?\" needs quotes");
    }
    if (data.tag != nullptr) {
      resolve_tagged(token, view_of(data.tag));
    } else if (token.style == Style::kPlain) {
      resolve(token);
    }
    const Size size{1, 1 + value.size() / 64};
    if (data.anchor != nullptr) sizes_[token.target] = size;
    last_end_ = token.end;
    append(token, token.type, size);
  }

  void check_escapes(const Token& token) {
    const std::string_view source = text_.substr(0, token.end);
    for (std::size_t at = token.content; (at = source.find('\\', at)) < source.size(); at += 2) {
      if (source[at + 1] == '/') return fail({ParseError::Kind::kGrammar, at, "found unknown escape character"});
    }
  }

  void resolve(Token& token) {
    token.merges = token.text == "<<" && expects_key();
    const Scalar scalar = resolve_plain(token.text);
    if (scalar.type == Type::kString || (scalar.type == Type::kAbsent && expects_key())) return;
    if (scalar.type == Type::kAbsent) {
      fail({ParseError::Kind::kNotFinite, token.content,
            fmt::format("{} is read as a number that JSON cannot hold", quote(token.text))});
    }
    token.type = scalar.type;
    token.text = tape_.keep(scalar.json, text_, token.content);
  }

  void resolve_tagged(Token& token, std::string_view tag) {
    if (tag == "tag:yaml.org,2002:merge") token.merges = token.text == "<<" && expects_key();
    const bool number = tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG;
    if (!number && tag != YAML_BOOL_TAG && tag != YAML_NULL_TAG) return;
    const std::string_view written = token.text;
    resolve(token);
    const Type wanted = number ? Type::kNumber : tag == YAML_BOOL_TAG ? Type::kBoolean : Type::kNull;
    if (token.type != wanted || (tag == YAML_INT_TAG && written.find('.') != std::string_view::npos)) {
      refuse(token.begin, fmt::format("{} is no !!{}", quote(written), tag.substr(tag.rfind(':') + 1)));
    }
  }

  std::string_view text_;
  std::size_t start_;
  bool masks_;
  Feed feed_;
  const Limits& limits_;
  Tape& tape_;
  std::vector<Open> open_;
  ByName<std::uint32_t> anchors_;
  std::unordered_map<std::uint32_t, Size> sizes_;  // of the anchored values that are complete
  Size size_;
  std::uint32_t last_end_ = 0;
};

}  // namespace

void read_yaml(std::string_view text, const Limits& limits, Tape& tape) {
  std::size_t start = 0;
  if (text.starts_with("---")) {
    start = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::size_t rest = text.find_first_not_of(" \t\r\n", 3);
    if (rest < start && text[rest] != '#') {
      tape.fault = {ParseError::Kind::kSeparator, rest, "only a comment may follow \"---\" on its line"};
      return;
    }
  }
  if (text.substr(start).starts_with(kByteOrderMark)) start += kByteOrderMark.size();
  TapeWriter(text, start, false, limits, tape).run();
  if (tape.fault &&
      (tape.fault->problem == "found unexpected ':'" || text.substr(tape.fault->offset).starts_with("\\'"))) {
    tape.clear();
    TapeWriter(text, start, true, limits, tape).run();
  }
}

}  // namespace usher::document
