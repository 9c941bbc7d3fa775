#include "inspect/live/reading.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.h"

namespace usher::inspect::live {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

}  // namespace

Progress::Progress(cluster::Reader& reader) : reader_(reader) {
  if (isatty(STDERR_FILENO) != 1) return;
  reader.progress = [](std::string_view resource, std::size_t count) {
    fmt::print(stderr, "{}reading {}: {}", kClearLine, printable(resource), count);
  };
}

Progress::~Progress() {
  if (reader_.progress) static_cast<void>(std::fwrite(kClearLine.data(), 1, kClearLine.size(), stderr));
  reader_.progress = nullptr;
}

void print_gaps(std::span<const cluster::Gap> gaps) {
  std::vector<std::string_view> refused;
  for (const cluster::Gap& gap : gaps) {
    if (gap.status == kube::kForbidden) {
      refused.emplace_back(gap.resource);
    } else if (gap.matters()) {
      fmt::print(stderr, "usher: going on without {}: {}\n", printable(gap.resource), printable(gap.cause));
    }
  }
  if (refused.empty()) return;
  fmt::print(stderr, "usher: going on without {}, which you may not read\n", list_of(refused, refused.size()));
}

}  // namespace usher::inspect::live
