#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "schema/schema.h"

namespace usher::schema {

// The types of one CRD, read from its rows (schema/rows.h).
//
// A CRD holds its own copy of each Kubernetes type that it uses, without what the API server demands of the pod later.
// So each type is read beside the built-in one in the same place: the CRD says which fields there are, and the built-in
// type lends its name, its number and Kubernetes' choices. Where the CRD is open, the built-in type stands in.
class Definition {
 public:
  explicit Definition(std::vector<std::string> rows) : rows_(std::move(rows)) {}
  Definition(const Definition&) = delete;
  Definition& operator=(const Definition&) = delete;

  // `type` is in the notation, and `built_in` is null for a version that the table lacks. The result lives as long as
  // the definition. Throws std::runtime_error if the rows are damaged.
  const Type& read(std::string_view type, const Type* built_in);

 private:
  const Type* read_type(std::string_view text, const Type* like, std::size_t row_limit, int depth);
  Type read_object(std::size_t row, const Type* like, int depth);

  std::vector<std::string> rows_;
  std::deque<std::string> roots_;
  std::map<std::pair<std::string_view, const Type*>, Type> types_;
};

}  // namespace usher::schema
