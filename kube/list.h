#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kube/client.h"
#include "kube/envelope.h"

namespace usher::kube {

// Some objects of one resource.
struct Query {
  std::string group;
  std::vector<std::string> versions;  // the first that is served is used
  std::string resource;
  std::string namespace_name;  // empty: all namespaces, or a resource without any
  std::string field_selector;
  std::string label_selector;
  int page_size = 100;
  Detail detail = Detail::kWhole;

  // Of the collection, or of the object `name`.
  std::string path(std::string_view version, std::string_view name = {}) const;
  // The collection's path with the selectors, ready for more parameters.
  std::string target(std::string_view version) const;
};

// For one segment of a path, or one value of a query.
std::string url_escaped(std::string_view text);

// Visits each object of one page as it arrives.
PageEnd read_page(Session& session, const std::string& target, Clock::time_point deadline, Detail detail,
                  const ObjectVisitor& visit);

struct ListEnd {
  std::string version;
  std::string resource_version;
};

// Visits each object, a page at a time. If its place in the list expires or a page is cut, it starts over,
// so it calls `begin` before each start. Throws ApiError, with 404 if no version is served, or Error.
ListEnd list(Session& session, const Query& query, const std::function<void()>& begin, const ObjectVisitor& visit);

}  // namespace usher::kube
