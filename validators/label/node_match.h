#pragma once

#include "validators/label/label_request.h"
#include "view/node_index.h"
#include "workload/workload.h"

namespace usher::validators {

// The nodes that meet the pod set's nodeSelector, its label and its required affinity.
NodeSet nodes_selected_by(const NodeIndex& index, const PodSet& pods, const LabelRequest& request);

}  // namespace usher::validators
