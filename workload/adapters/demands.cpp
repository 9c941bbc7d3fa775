#include "workload/adapters/demands.h"

namespace usher {

void forbid(Severity severity, const Value& field, std::string message, Report& report) {
  report.add(severity, field, std::move(message), {});
  report.remove(field);
}

const Value& item_named(const Value& list, std::string_view name) {
  for (const Value& item : list.items()) {
    if (item["name"].text() == name) return item;
  }
  return Value::absent();
}

}  // namespace usher
