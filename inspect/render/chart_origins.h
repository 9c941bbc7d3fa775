#pragma once

#include <optional>

#include "inspect/render/source_file.h"
#include "inspect/render/target.h"
#include "manifest/placed_finding.h"

namespace usher::inspect::render {

// The template that Helm names for a finding. Nothing if it is no file, as within a packed subchart.
std::optional<std::filesystem::path> template_of(const manifest::PlacedFinding& placed, const Target& chart);

// The value, or else the template's line, that a finding's line came from. `document` is the rendered text around it.
std::optional<Origin> origin_in_chart(const manifest::PlacedFinding& placed, const SourceDocument& document,
                                      const Value& object, const Target& chart, SourceFiles& files);

}  // namespace usher::inspect::render
