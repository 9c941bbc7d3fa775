#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kube/config.h"

namespace usher::kube {

// From http://USER:PASSWORD@HOST:PORT, where only the host is required. Throws Error, which never holds the password.
Proxy parse_proxy(std::string_view text);

// The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose for `server`, by the rules that kubectl follows.
std::optional<Proxy> proxy_for(const Url& server, const ConfigSources& sources);

}  // namespace usher::kube
