#include "inspect/files/write.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <system_error>

#include "base/file.h"

namespace usher::inspect::files {
namespace {

// While it lives, Ctrl-C and its like wait, and a limit on the size of files is an error and no signal.
class HeldSignals {
 public:
  HeldSignals() : on_size_limit_(std::signal(SIGXFSZ, SIG_IGN)) {
    sigset_t held;
    sigfillset(&held);
    sigdelset(&held, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() {
    static_cast<void>(std::signal(SIGXFSZ, on_size_limit_));
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  void (*on_size_limit_)(int);
  sigset_t before_{};
};

void require_success(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

class OpenFile {
 public:
  explicit OpenFile(int number) : number_(number) { require_success(number >= 0); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { ::close(number_); }

  int number() const { return number_; }
  void put(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(number_, bytes.data(), bytes.size());
      require_success(written >= 0);
      bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }

 private:
  int number_;
};

class FileWriter {
 public:
  FileWriter(const std::string& path, std::string_view bytes, std::optional<std::string_view> expected)
      : path_(path), bytes_(bytes), expected_(expected), exists_(::stat(path.c_str(), &status_) == 0) {
    require_success(exists_ || (errno == ENOENT && !expected));
  }

  void run() const {
    if (exists_ && !S_ISREG(status_.st_mode)) {
      if (expected_) throw std::runtime_error(fmt::format("cannot write {}: it is not a regular file", path_));
      return OpenFile(::open(path_.c_str(), O_WRONLY | O_CLOEXEC)).put(bytes_);
    }
    // A rename needs no right to the file itself, and root has every right.
    if (exists_ && ((status_.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || ::access(path_.c_str(), W_OK) != 0)) {
      throw std::runtime_error(fmt::format("{} is read-only, so it is left as it is", path_));
    }
    std::filesystem::path target = std::filesystem::absolute(path_);
    while (std::filesystem::is_symlink(target)) target = target.parent_path() / std::filesystem::read_symlink(target);
    const HeldSignals held;
    // A new file under the old name would leave the other hard links behind, and needs a right to the folder.
    if (exists_ && (status_.st_nlink > 1 || ::access(target.parent_path().c_str(), W_OK) != 0)) return overwrite();
    replace(target);
  }

 private:
  // The file may hold the new bytes already, if it was repaired under another of its names.
  void refuse_if_edited() const {
    if (!expected_) return;
    if (const std::string now = read_file(path_); now == *expected_ || now == bytes_) return;
    throw std::runtime_error(fmt::format("{} was changed while usher ran, so it is left as it is", path_));
  }

  // The room is reserved first, so that a full disk stops this before the first byte changes.
  void overwrite() const {
    const OpenFile file(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    refuse_if_edited();
    const auto size = static_cast<off_t>(bytes_.size());
    if (const int failure = size == 0 ? 0 : ::posix_fallocate(file.number(), 0, size); failure != 0) {
      require_success(::ftruncate(file.number(), status_.st_size) == 0);
      throw std::system_error(failure, std::generic_category());
    }
    file.put(bytes_);
    require_success(::ftruncate(file.number(), size) == 0 && ::fsync(file.number()) == 0);
  }

  // The new file gets a name only when it is whole, so that even SIGKILL leaves nothing. NFS cannot do that.
  void replace(const std::filesystem::path& target) const {
    const std::string temporary = target.parent_path() / fmt::format(".usher-{:08x}", std::random_device()());
    const mode_t mode = exists_ ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    const int unnamed = ::open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    const OpenFile file(unnamed >= 0 ? unnamed
                                     : ::open(temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
    try {
      file.put(bytes_);
      if (exists_) copy_owner_and_mode(file.number());
      require_success(::fsync(file.number()) == 0);
      refuse_if_edited();
      const std::string self = fmt::format("/proc/self/fd/{}", unnamed);
      require_success(unnamed < 0 ||
                      ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary.c_str(), AT_SYMLINK_FOLLOW) == 0);
      if (std::rename(temporary.c_str(), target.c_str()) == 0) return;
      require_success(errno == EBUSY);
    } catch (const std::runtime_error&) {
      ::unlink(temporary.c_str());
      throw;
    }
    // The file is mounted by itself, as into a container.
    ::unlink(temporary.c_str());
    overwrite();
  }

  // Only root may give a file away; for others it becomes theirs, as in an editor. Any member may keep its group.
  void copy_owner_and_mode(int file) const {
    require_success(::fchown(file, status_.st_uid, status_.st_gid) == 0 ||
                    ::fchown(file, static_cast<uid_t>(-1), status_.st_gid) == 0 || errno == EPERM || errno == EINVAL);
    require_success(::fchmod(file, status_.st_mode & ALLPERMS) == 0);
  }

  const std::string& path_;
  std::string_view bytes_;
  std::optional<std::string_view> expected_;
  struct stat status_{};
  bool exists_;
};

}  // namespace

void write(const std::string& path, std::string_view bytes, std::optional<std::string_view> expected) {
  try {
    FileWriter(path, bytes, expected).run();
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + path);
  }
}

}  // namespace usher::inspect::files
