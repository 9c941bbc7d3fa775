#pragma once

#include <string>
#include <string_view>

namespace usher {

// `text` as one word of a command that a user may paste into a shell. It is printable, and quoted if it has to be.
std::string shell_word(std::string_view text);
// The same for a file's path, which must not pass for a flag either.
std::string shell_path(std::string_view path);

}  // namespace usher
