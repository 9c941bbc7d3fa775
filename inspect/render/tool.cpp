#include "inspect/render/tool.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "base/text.h"

namespace usher::inspect::render {
namespace {

// A file in memory. Unlike a pipe, it needs no reader while the program runs.
class Capture {
 public:
  Capture() : number_(::memfd_create("usher", MFD_CLOEXEC)) {
    if (number_ < 0) throw std::system_error(errno, std::generic_category());
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { ::close(number_); }

  int number() const { return number_; }
  std::string text() const {
    constexpr off_t kMostBytes = off_t{64} << 20;
    const off_t size = ::lseek(number_, 0, SEEK_END);
    if (size > kMostBytes)
      throw std::runtime_error(fmt::format("the output is larger than the limit of {} bytes", kMostBytes));
    std::string bytes(static_cast<std::size_t>(size), '\0');
    if (::pread(number_, bytes.data(), bytes.size(), 0) != size)
      throw std::system_error(errno, std::generic_category());
    return bytes;
  }

 private:
  int number_;
};

}  // namespace

std::string output_of(std::vector<std::string> command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  const Capture output;
  const Capture errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.number(), STDERR_FILENO);
  pid_t id = 0;
  const int failure = posix_spawnp(&id, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure == ENOENT) throw std::runtime_error(fmt::format("there is no {} on PATH", command[0]));
  int status = 0;
  if (failure != 0 || ::waitpid(id, &status, 0) < 0) {
    throw std::system_error(failure != 0 ? failure : errno, std::generic_category(), "cannot run " + command[0]);
  }
  if (status == 0) return output.text();
  constexpr std::size_t kMostShown = 4000;
  const std::string said = shorten(trim(errors.text()), kMostShown);
  // A failure is printed as one line.
  std::vector<std::string_view> lines = split(said, '\n');
  for (std::string_view& line : lines) line = trim(line);
  throw std::runtime_error(fmt::format("`{} {}` failed: {}", command[0], command[1], fmt::join(lines, " ")));
}

}  // namespace usher::inspect::render
