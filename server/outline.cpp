#include "server/outline.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"

namespace usher::server {
namespace {

constexpr std::size_t kDeepestKept = 100;
// An item with one of these keys, at any depth, may bear on access.
constexpr auto kKeysOfAccess = std::to_array<std::string_view>(
    {"labels", "annotations", "nodeSelector", "nodeAffinity", "schedulerName", "queue", "template", "containers"});
// Below these, each item of each list does.
constexpr auto kKeysKeptWhole = std::to_array<std::string_view>({"nodeAffinity", "ownerReferences"});

// Copies the text onto itself. It never writes more than it has read, so no text is overwritten too early.
class Outliner {
 public:
  Outliner(std::string& text, Outline outline) : text_(text), for_access_(outline == Outline::kForAccess) {}

  void run() {
    while (read_ < text_.size()) {
      switch (text_[read_]) {
        case '"': copy_string(); break;
        case '{':
        case '[': open(); break;
        case '}':
        case ']': close(); break;
        case ',': separate(); break;
        case ':': note_key(); break;
        default: copy(1);
      }
    }
    text_.resize(written_);
  }

 private:
  // A map or list that is still open.
  struct Level {
    bool is_list = false;
    bool keeps_all = false;
    bool bears_on_access = false;  // of a list: the item that is being read does
    bool had_such_item = false;
    std::size_t item_start = 0;
    std::size_t end_of_kept = 0;  // 0 until the first item has ended
  };

  void copy(std::size_t size) {
    std::memmove(&text_[written_], &text_[read_], size);
    written_ += size;
    read_ += size;
  }

  std::size_t string_size() const {
    std::size_t end = read_ + 1;
    while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text_.size()) - read_;
  }

  void copy_string() {
    const std::size_t size = string_size();
    copy(size);
    last_string_ = size < 2 ? std::string_view() : std::string_view(text_).substr(written_ - size + 1, size - 2);
  }

  void note_key() {
    if (for_access_ && !levels_.empty() && contains(kKeysOfAccess, last_string_)) levels_.back().bears_on_access = true;
    copy(1);
  }

  bool is_kept_whole() const {
    if (levels_.empty()) return false;
    if (levels_.back().keeps_all) return true;
    if (levels_.back().is_list) return false;
    return (levels_.size() == 2 && last_string_ == "userInfo") ||
           (for_access_ && contains(kKeysKeptWhole, last_string_));
  }

  void open() {
    if (levels_.size() == kDeepestKept) return cut_off();
    levels_.push_back({.is_list = text_[read_] == '[', .keeps_all = is_kept_whole(), .item_start = written_ + 1});
    copy(1);
  }

  void cut_off() {
    std::size_t depth = 0;
    do {
      const char letter = text_[read_];
      if (letter == '{' || letter == '[') ++depth;
      if (letter == '}' || letter == ']') --depth;
      read_ += letter == '"' ? string_size() : 1;
    } while (depth > 0 && read_ < text_.size());
    text_[written_++] = '0';
  }

  // A dropped item leaves a 0, in case a later one is kept.
  void end_item(Level& list) {
    if (list.end_of_kept == 0 || list.keeps_all || list.bears_on_access) {
      list.end_of_kept = written_;
    } else if (written_ > list.item_start) {
      written_ = list.item_start;
      text_[written_++] = '0';
    }
    list.had_such_item |= std::exchange(list.bears_on_access, false);
  }

  void separate() {
    if (!levels_.empty() && levels_.back().is_list) {
      end_item(levels_.back());
      levels_.back().item_start = written_ + 1;
    }
    copy(1);
  }

  void close() {
    if (levels_.empty()) return copy(1);
    Level level = levels_.back();
    levels_.pop_back();
    if (level.is_list) {
      end_item(level);
      written_ = level.end_of_kept;
    }
    if (!levels_.empty()) levels_.back().bears_on_access |= level.bears_on_access || level.had_such_item;
    copy(1);
  }

  std::string& text_;
  const bool for_access_;
  std::size_t read_ = 0;
  std::size_t written_ = 0;
  std::string_view last_string_;
  std::vector<Level> levels_;
};

}  // namespace

void cut_to_outline(std::string& review, Outline outline) { Outliner(review, outline).run(); }

}  // namespace usher::server
