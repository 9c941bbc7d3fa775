#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/value.h"
#include "kube/error.h"

// What the API server wraps around objects: pages, events and failures.
namespace usher::kube {

// The object lives for that call only.
using ObjectVisitor = std::function<void(const Value& object)>;

struct PageEnd {
  std::string resource_version;
  std::string next;  // the token for the next page; empty after the last
};

// The most text of one object, in a page or an event.
inline constexpr std::size_t kMostObjectBytes = std::size_t{16} << 20;

// Cuts a page of a list into objects, wherever its pieces happen to end, and holds only one of them at a time.
// Both calls throw Error for text that is no list.
class PageStream {
 public:
  PageStream();

  // Each object that is visited has its apiVersion and kind.
  void feed(std::string_view piece, const ObjectVisitor& visit);
  PageEnd finish();

 private:
  // The position after the next bracket or brace outside a string, or npos.
  std::size_t pass_bracket(std::string_view piece);
  void start_items();
  void visit_item(const ObjectVisitor& visit);

  JsonReader reader_;
  std::string envelope_;  // the page without its items
  std::string item_;
  std::string api_version_;
  std::string kind_;
  int depth_ = 0;
  bool in_items_ = false;
  bool in_string_ = false;
  bool after_backslash_ = false;
};

// From a Status object, or any other text.
ApiError read_failure(int status, const std::string& body);

struct Event {
  enum class Type { kPut, kErase, kBookmark };

  Type type = Type::kBookmark;
  std::string_view resource_version;
  const Value& object;
};

// Cuts the body of a watch into events, wherever its pieces happen to end.
class EventStream {
 public:
  // Throws ApiError for an ERROR event, and Error for text that is no event.
  void feed(std::string_view piece, const std::function<void(const Event&)>& visit);

 private:
  std::string line_;
};

}  // namespace usher::kube
