#include "base/version.h"

namespace usher {

std::string_view version() { return USHER_VERSION; }

}  // namespace usher
