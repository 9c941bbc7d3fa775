#pragma once

#include "document/setting.h"
#include "workload/kinds.h"

namespace usher {

// One item of `kinds`, in a policy or in workload/kinds.yaml. Throws std::runtime_error with the place and the cause.
Kind read_kind(const document::Setting& description);
// The same from the text of a list with one item.
Kind read_kind(std::string_view list_of_one);

}  // namespace usher
