#include "kube/envelope.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/text.h"

namespace usher::kube {
namespace {

// An object's size in bytes is bounded already.
constexpr JsonLimits kAnswerLimits{.depth = 1000, .values = 8'000'000};

const Value& parse_answer(JsonReader& reader, std::string& text) {
  try {
    return reader.read(text);
  } catch (const JsonError& error) {
    throw Error(fmt::format("the answer is not JSON: {}", error.what()));
  }
}

ApiError failure_of(int status, std::string_view message) {
  constexpr std::size_t kLongest = 400;
  message = message.substr(0, std::min(message.find('\n'), kLongest));
  return {status, fmt::format("the API server answered {}{}{}", status, message.empty() ? "" : ": ", message)};
}

Event read_event(const Value& root) {
  const std::string_view type = root["type"].string();
  const Value& object = root["object"];
  if (!object.is_object()) throw Error("an event has no object");
  if (type == "ERROR") {
    const std::int64_t code = object["code"].integer().value_or(0);
    throw failure_of(code < 400 || code > 599 ? 500 : static_cast<int>(code), object["message"].string());
  }
  Event event{.resource_version = object.at("metadata.resourceVersion").string(), .object = object};
  if (type == "BOOKMARK") return event;
  if (type != "ADDED" && type != "MODIFIED" && type != "DELETED") throw Error("an event has no known type");
  event.type = type == "DELETED" ? Event::Type::kErase : Event::Type::kPut;
  return event;
}

}  // namespace

PageStream::PageStream() : reader_(kAnswerLimits) {}

std::size_t PageStream::pass_bracket(std::string_view piece) {
  for (std::size_t at = 0; at < piece.size(); ++at) {
    const char letter = piece[at];
    if (after_backslash_) {
      after_backslash_ = false;
    } else if (letter == '"') {
      in_string_ = !in_string_;
    } else if (in_string_) {
      after_backslash_ = letter == '\\';
    } else if (letter == '{' || letter == '[' || letter == '}' || letter == ']') {
      return at + 1;
    }
  }
  return std::string_view::npos;
}

void PageStream::feed(std::string_view piece, const ObjectVisitor& visit) {
  constexpr int kDepthOfItems = 2;
  while (!piece.empty()) {
    const std::size_t end = pass_bracket(piece);
    const std::string_view text = piece.substr(0, end);
    piece.remove_prefix(text.size());
    const bool between_items = in_items_ && depth_ == kDepthOfItems;
    if (!between_items) (in_items_ ? item_ : envelope_) += text;
    if (item_.size() + envelope_.size() > kMostObjectBytes) throw Error("an object is larger than 16 MiB");
    if (end == std::string_view::npos) return;

    const char bracket = text.back();
    depth_ += bracket == '{' || bracket == '[' ? 1 : -1;
    if (between_items) {
      in_items_ = depth_ > kDepthOfItems;
      (in_items_ ? item_ : envelope_) += bracket;
    } else if (depth_ == kDepthOfItems) {
      if (in_items_) visit_item(visit);
      if (bracket == '[') start_items();
    }
  }
}

// A list of a built-in kind says what it holds before its items, which do not say it themselves.
void PageStream::start_items() {
  if (!trim(std::string_view(envelope_).substr(0, envelope_.rfind(':'))).ends_with(R"("items")")) return;
  std::string so_far = envelope_ + "]}";
  const Value& root = parse_answer(reader_, so_far);
  api_version_ = root["apiVersion"].string();
  const std::string_view kind = root["kind"].string();
  kind_ = kind.substr(0, kind.rfind("List"));
  in_items_ = true;
}

void PageStream::visit_item(const ObjectVisitor& visit) {
  const Value& item = parse_answer(reader_, item_);
  if (item.is_object() && !item["kind"].exists()) {
    reader_.add_string(item, "apiVersion", api_version_);
    reader_.add_string(item, "kind", kind_);
  }
  visit(item);
  item_.clear();
}

PageEnd PageStream::finish() {
  const Value& root = parse_answer(reader_, envelope_);
  const Value& items = root["items"];
  if (!items.exists() || (items.is_set() && !items.is_array())) throw Error("the answer is not a list");
  return {std::string(root.at("metadata.resourceVersion").string()),
          std::string(root.at("metadata.continue").string())};
}

ApiError read_failure(int status, const std::string& body) {
  Document document;
  if (try_parse_json(body, document)) return failure_of(status, body);
  const std::string_view message = document.root()["message"].string();
  ApiError error = failure_of(status, message);
  error.server_message = message;
  // That sentence is the API server's for a path that it does not serve.
  error.object_missing = status == kNotFound && document.root()["kind"].string() == "Status" &&
                         !message.starts_with("the server could not find the requested resource");
  return error;
}

void EventStream::feed(std::string_view piece, const std::function<void(const Event&)>& visit) {
  while (!piece.empty()) {
    const std::size_t end = piece.find('\n');
    line_ += piece.substr(0, end);
    if (line_.size() > kMostObjectBytes) throw Error("an event is larger than 16 MiB");
    if (end == std::string_view::npos) return;
    piece.remove_prefix(end + 1);
    std::string line = std::exchange(line_, {});
    if (line.find_first_not_of(" \r\t") == std::string::npos) continue;
    JsonReader reader(kAnswerLimits);
    visit(read_event(parse_answer(reader, line)));
  }
}

}  // namespace usher::kube
