#include "manifest/waivers.h"

#include "base/text.h"
#include "document/layout.h"

#include "manifest/text/edit.h"

namespace usher::manifest {

std::vector<std::string_view> waivers_at(std::string_view text, std::size_t offset) {
  constexpr std::string_view kComment = "# usher: ignore ";
  std::vector<std::string_view> waivers;
  const auto read_line = [&](std::size_t begin, bool must_stand_alone) {
    const std::string_view line = trim(text.substr(begin, line_end(text, begin) - begin));
    const std::size_t comment = line.find(kComment);
    if (comment == std::string_view::npos || (must_stand_alone && comment > 0)) return;
    for (std::string_view name : split(line.substr(comment + kComment.size()), ',')) {
      // A reason may follow the last name.
      name = trim(name);
      waivers.push_back(name.substr(0, name.find(' ')));
    }
  };
  const std::size_t begin = line_begin(text, offset);
  read_line(begin, false);
  if (begin > 0) read_line(line_begin(text, begin - 1), true);
  return waivers;
}

}  // namespace usher::manifest
