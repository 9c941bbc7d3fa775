#pragma once

#include "model/node_index.h"
#include "model/workload.h"
#include "validators/label/label_request.h"

namespace usher::validators {

// The nodes that meet the pod set's nodeSelector, its label and its required affinity.
model::NodeSet nodes_selected_by(const model::NodeIndex& index, const model::PodSet& pods, const LabelRequest& request);

}  // namespace usher::validators
