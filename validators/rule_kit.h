#pragma once

// What every rule file needs.

#include <fmt/core.h>

#include <algorithm>

#include "base/keys.h"
#include "base/text.h"
#include "validators/rule.h"
#include "validators/subject.h"
#include "workload/report.h"

namespace usher::validators {}  // namespace usher::validators
