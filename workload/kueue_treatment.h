#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "view/cluster_view.h"
#include "workload/workload.h"

namespace usher {

// Fills in Workload::kueue. Where Kueue takes the pods one by one, only one of each set has to fit.
void apply_kueue_settings(Workload& workload, const ClusterView& cluster);

// The metadata in which Kueue looks for the workload's queue and its other settings.
const Metadata& queued_metadata(const Workload& workload);

// Whether what Kueue admits is one batch Job: the workload itself, or each that it makes on a schedule.
bool is_queued_as_a_job(const Workload& workload);

// Nothing if that depends on labels that are not known.
std::optional<bool> selects_namespace(std::span<const Requirement> selector, std::string_view namespace_name,
                                      const ClusterView& cluster);

}  // namespace usher
