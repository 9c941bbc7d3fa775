#include "inspect/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/file.h"
#include "base/text.h"
#include "document/objects.h"
#include "inspect/files/paths.h"
#include "inspect/json.h"

namespace usher::inspect {
namespace {

constexpr std::string_view kBaselineKey = "usherBaseline";

std::size_t places_of(const manifest::PlacedFinding& placed) {
  return 1 + static_cast<std::size_t>(placed.finding.more_places);
}

bool is_error(const manifest::PlacedFinding& placed) { return placed.finding.severity == Severity::kError; }

}  // namespace

Baseline::Baseline(const std::string& file, bool may_be_missing) : folder_(files::absolute_path(file).parent_path()) {
  if (may_be_missing && !files::is_there(file)) return;
  const std::string text = read_file(file);
  if (may_be_missing && text.empty()) return;
  bool is_baseline = false;
  document::for_each_object(text, file, [&](const Value& root) {
    is_baseline = root[kBaselineKey].integer() == 1 && root["findings"].is_array();
    for (const Value& entry : root["findings"].items()) {
      const auto text_of = [&](std::string_view key) { return std::string(entry[key].text()); };
      Known& known = faults_[{text_of("object"), text_of("field"), text_of("rule")}][text_of("file")];
      known.places += static_cast<std::size_t>(std::max<std::int64_t>(0, entry["places"].integer().value_or(1)));
      known.is_error = known.is_error || entry["severity"].text() == "error";
    }
  });
  if (!is_baseline)
    throw std::runtime_error(fmt::format("{} is no baseline that `usher check --write-baseline` wrote", file));
}

Baseline::Fault Baseline::fault_of(const manifest::PlacedFinding& placed) {
  if (!placed.object.empty()) return {placed.object, placed.field, std::string(placed.finding.rule)};
  // Text that does not parse has no object. The key on its line stands for the field; the value may be a secret.
  const std::string line = placed.place.before + placed.place.marked + placed.place.after;
  const std::size_t colon = line.find(':');
  return {"", colon == std::string::npos ? "" : std::string(trim(line.substr(0, colon))),
          std::string(placed.finding.rule)};
}

std::string Baseline::name_of(const report::File& file) const {
  return files::absolute_path(file.name).lexically_relative(folder_);
}

std::set<std::string> Baseline::names_of(Files files) const {
  std::set<std::string> names;
  for (const report::File* file : files) names.insert(name_of(*file));
  return names;
}

void Baseline::record(Files files) {
  const std::set<std::string> checked = names_of(files);
  for (auto& [fault, by_file] : faults_) {
    std::erase_if(by_file, [&](const auto& entry) {
      return checked.contains(entry.first) || !files::is_there(folder_ / entry.first);
    });
  }
  for (const report::File* file : files) {
    for (const manifest::PlacedFinding& placed : file->found.findings) {
      Known& known = faults_[fault_of(placed)][name_of(*file)];
      known.places += places_of(placed);
      known.is_error = known.is_error || is_error(placed);
    }
  }
}

// One entry on each line, in a fixed order, so that a change is easy to review and to merge.
std::string Baseline::text() const {
  std::set<std::string> lines;
  for (const auto& [fault, by_file] : faults_) {
    for (const auto& [file, known] : by_file) {
      Json entry{{"file", file},
                 {"object", fault.object},
                 {"field", fault.field},
                 {"rule", fault.rule},
                 {"severity", known.is_error ? "error" : "warning"}};
      if (known.places != 1) entry["places"] = known.places;
      lines.insert(entry.dump(-1, ' ', false, Json::error_handler_t::replace));
    }
  }
  std::string entries;
  for (const std::string& line : lines) entries += fmt::format("{}\n  {}", entries.empty() ? "" : ",", line);
  return fmt::format("{{\"{}\": 1, \"findings\": [{}\n]}}\n", kBaselineKey, entries);
}

report::BaselineCounts Baseline::hide_known(Files files) const {
  const std::set<std::string> checked = names_of(files);
  std::map<Fault, ByFile> left = faults_;
  report::BaselineCounts counts;
  // Each file first uses its own entries. Then an object that has moved may use those of the file that it left.
  for (const bool has_moved : {false, true}) {
    for (report::File* file : files) {
      const std::string name = file->found.findings.empty() ? "" : name_of(*file);
      counts.known += std::erase_if(file->found.findings, [&](const manifest::PlacedFinding& placed) {
        ByFile& by_file = left[fault_of(placed)];
        const auto covers = [&](const ByFile::value_type& entry) {
          const auto& [old_name, known] = entry;
          return known.places >= places_of(placed) && (known.is_error || !is_error(placed)) &&
                 (!has_moved || checked.contains(old_name) || !files::is_there(folder_ / old_name));
        };
        const auto entry = has_moved ? std::ranges::find_if(by_file, covers) : by_file.find(name);
        if (entry == by_file.end() || !covers(*entry)) return false;
        entry->second.places -= places_of(placed);
        return true;
      });
    }
  }
  for (const auto& [fault, by_file] : left) {
    for (const auto& [name, known] : by_file) counts.gone += checked.contains(name) ? known.places : 0;
  }
  return counts;
}

}  // namespace usher::inspect
