#include <fmt/core.h>

#include "base/text.h"
#include "inspect/report/report.h"

namespace usher::inspect::report {
namespace {

std::string workflow_escaped(std::string_view text, std::string_view special) {
  std::string out;
  for (const char byte : text) {
    out += special.find(byte) == std::string_view::npos ? std::string(1, byte) : fmt::format("%{:02X}", int{byte});
  }
  return out;
}

}  // namespace

std::string as_github(std::span<const File> files, const Options& /*options*/) {
  std::string out;
  for (const File& file : files) {
    const std::string name = workflow_escaped(printable(file.name), "%:,");
    for (const manifest::PlacedFinding& placed : file.found.findings) {
      out +=
          fmt::format("::{} file={},line={},col={},endColumn={},title=usher {}::{}\n", name_of(placed.finding.severity),
                      name, placed.place.line, placed.place.column, placed.place.end_column(), placed.finding.rule,
                      workflow_escaped(full_message(placed), "%\r\n"));
    }
  }
  return out;
}

}  // namespace usher::inspect::report
