#pragma once

#include <fmt/format.h>

#include "validators/queue/queue_findings.h"

namespace usher::validators {

// Reports a field that names an object of T which is known not to exist, and offers the nearest names.
// `effect` completes the message. Returns whether it reported.
template <class T>
bool report_if_missing(const Subject& subject, const Value& field, Severity severity, std::string_view effect,
                       Report& report) {
  // Past this many, a search for the nearest name costs more than it helps.
  constexpr std::size_t kMostCompared = 2'000;
  const Known<T> objects = subject.known<T>();
  if (field.string().empty() || !objects.lacks(field.text())) return false;
  const bool namespaced = T::kCollection.scope == Collection::Scope::kNamespace;
  const std::string place = namespaced ? "namespace " + quote(subject.workload.namespace_name) : "the cluster";
  const std::string name = quote(field.text());
  blame_absence(
      report.add(severity, field, fmt::format("{} has no {} {}, {}", place, T::kCollection.kind, name, effect), {}),
      subject.name_of<T>(field.text()));
  auto names = objects.size() > kMostCompared ? std::vector<std::string_view>() : objects.names();
  // The system's own priority classes would evict other people's work.
  std::erase_if(names, [](std::string_view one) { return one.starts_with("system-"); });
  for (const std::string_view near : nearest_names(field.text(), names, 2)) report.write(field, near);
  if (!names.empty() && report.findings().back().remedies.empty()) report.remedy("write one of: " + list_of(names));
  if (namespaced) {
    report.remedy(fmt::format("create the {} first", T::kCollection.kind));
  } else {
    report.remedy(fmt::format("ask an administrator to create the {} {}", T::kCollection.kind, name))
        .needs_administrator();
  }
  return true;
}

}  // namespace usher::validators
