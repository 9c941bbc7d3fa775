#include "workload/adapters/demands.h"

#include <fmt/core.h>

namespace usher {

void forbid(Severity severity, const Value& field, std::string message, Report& report) {
  report.add(severity, field, std::move(message), {});
  report.remove(field);
}

void demand_at_least(Severity severity, const Value& field, std::int64_t least, Report& report) {
  if (field.integer().value_or(least) >= least) return;
  report.add(severity, field,
             fmt::format("{} is {}, and {}must be at least {}", field.key(), field.text(),
                         severity == Severity::kError ? "" : "for newer releases of the operator ", least),
             {});
  report.write(field, least);
}

void demand_domain(const Value& manager, Report& report) {
  if (!manager.is_string() || manager.text().find('/') != std::string_view::npos) return;
  report.error(manager, fmt::format("the manager {} needs a domain in front", quote(manager.text())),
               "write a name such as example.com/tuning");
}

const Value& item_named(const Value& list, std::string_view name) {
  for (const Value& item : list.items()) {
    if (item["name"].text() == name) return item;
  }
  return Value::absent();
}

}  // namespace usher
