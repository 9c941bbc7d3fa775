#include "cli/live/reading.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "model/text.h"

namespace usher::cli::live {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

}  // namespace

Progress::Progress(cluster::Reader& reader) : reader_(reader) {
  if (isatty(STDERR_FILENO) != 1) return;
  reader.progress = [](std::string_view resource, std::size_t count) {
    fmt::print(stderr, "{}reading {}: {}", kClearLine, model::printable(resource), count);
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
      fmt::print(stderr, "usher: going on without {}: {}\n", model::printable(gap.resource),
                 model::printable(gap.cause));
    }
  }
  if (refused.empty()) return;
  fmt::print(stderr, "usher: going on without {}, which you may not read\n", model::list_of(refused, refused.size()));
}

}  // namespace usher::cli::live
