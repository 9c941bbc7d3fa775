#include "kube/envelope.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/json.h"

namespace usher::kube {
namespace {

// A page holds hundreds of objects. Its size in bytes is bounded already.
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

PageEnd read_page(std::string body, const ObjectVisitor& visit) {
  JsonReader reader(kAnswerLimits);
  const Value& root = parse_answer(reader, body);
  const Value& items = root["items"];
  if (!items.exists() || (items.is_set() && !items.is_array())) throw Error("the answer is not a list");
  std::string_view kind = root["kind"].string();
  if (kind.ends_with("List")) kind.remove_suffix(4);
  for (const Value& item : items.items()) {
    // The items of a list of a built-in kind do not say what they are.
    if (item.is_object() && !item["kind"].exists()) {
      reader.add_string(item, "apiVersion", root["apiVersion"].string());
      reader.add_string(item, "kind", kind);
    }
    visit(item);
  }
  return {std::string(root.at("metadata.resourceVersion").string()),
          std::string(root.at("metadata.continue").string())};
}

ApiError read_failure(int status, const std::string& body) {
  Document document;
  if (try_parse_json(body, document)) return failure_of(status, body);
  const std::string_view message = document.root()["message"].string();
  ApiError error = failure_of(status, message);
  // That sentence is the API server's for a path that it does not serve.
  error.object_missing = status == kNotFound && document.root()["kind"].string() == "Status" &&
                         !message.starts_with("the server could not find the requested resource");
  return error;
}

void EventStream::feed(std::string_view piece, const std::function<void(const Event&)>& visit) {
  while (!piece.empty()) {
    const std::size_t end = piece.find('\n');
    line_ += piece.substr(0, end);
    if (line_.size() > kMostEventBytes) throw Error("an event is larger than 16 MiB");
    if (end == std::string_view::npos) return;
    piece.remove_prefix(end + 1);
    std::string line = std::exchange(line_, {});
    if (line.find_first_not_of(" \r\t") == std::string::npos) continue;
    JsonReader reader(kAnswerLimits);
    visit(read_event(parse_answer(reader, line)));
  }
}

}  // namespace usher::kube
