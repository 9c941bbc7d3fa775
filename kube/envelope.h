#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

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

// Each object that is visited has its apiVersion and kind. Throws Error for text that is no list.
PageEnd read_page(std::string body, const ObjectVisitor& visit);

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
  static constexpr std::size_t kMostEventBytes = std::size_t{16} << 20;

  // Throws ApiError for an ERROR event, and Error for text that is no event.
  void feed(std::string_view piece, const std::function<void(const Event&)>& visit);

 private:
  std::string line_;
};

}  // namespace usher::kube
