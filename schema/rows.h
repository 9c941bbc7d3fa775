#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/value.h"

namespace usher::schema {

// Turns a CRD's OpenAPI schemas into the rows of schema/notation.h, which keep names and types only. A row is named by
// its position, and names only earlier rows. Equal types share one, so a megabyte of schema leaves some 15 KB.
// The field "*" marks an object that also takes fields that it does not list.
class Rows {
 public:
  // The TYPE of a version's openAPIV3Schema.
  std::string add_root(const Value& schema) { return add(schema, true); }
  const std::vector<std::string>& all() const { return rows_; }

 private:
  std::string add(const Value& schema, bool is_root = false);
  std::string add_object(const Value& schema, bool is_root);

  std::vector<std::string> rows_;
  std::map<std::string, std::size_t> positions_;
};

// Whether the schema describes pods nowhere, so that any pod spec in the object is in an open part.
bool describes_no_pods(const Value& schema);

}  // namespace usher::schema
