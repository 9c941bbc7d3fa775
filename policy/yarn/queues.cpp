#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/names.h"
#include "base/text.h"
#include "policy/yarn/configuration.h"

namespace usher::policy::yarn {
namespace {

constexpr int kDeepestYarnQueue = 32;
// Queues, and the labels and names that each takes over from above.
constexpr std::size_t kMostYarnEntries = 250'000;

class QueueReader {
 public:
  explicit QueueReader(Import& import) : import_(import) {}

  void read(Queue& queue, int depth) {
    read_state(queue);
    read_creation(queue);
    read_labels(queue);
    read_access(queue);
    charge(1 + queue.accessible_labels.size());
    for (const std::string_view name : entries_of(import_.properties.text(key(queue, "queues")))) {
      const bool fits = std::ranges::all_of(name, is_queue_character) && name.size() <= 255 &&
                        depth < kDeepestYarnQueue && (depth > 0 || name != "root");
      if (!fits) {
        differ("{}: a policy cannot hold its child {}, so unknown names below it are not checked", queue.path,
               quote(name));
        queue.is_leaf = false;
        queue.unchecked = true;
      } else if (Queue* child = import_.tree.add(queue, name)) {
        read(*child, depth + 1);
      }
    }
  }

 private:
  template <class... Values>
  void differ(fmt::format_string<Values...> format, Values&&... values) {
    import_.differences.push_back(fmt::format(format, std::forward<Values>(values)...));
  }

  void charge(std::size_t entries) {
    entries_ += entries;
    if (entries_ <= kMostYarnEntries) return;
    throw std::runtime_error(
        fmt::format("{}: the queues, with the labels and users that they inherit, come to more than {}", import_.file,
                    kMostYarnEntries));
  }

  static std::string key(const Queue& queue, std::string_view property) {
    return fmt::format("{}{}.{}", kPrefix, queue.path, property);
  }

  // Hadoop fills in ${name} from places that are not in this file.
  bool is_variable(const Queue& queue, std::string_view property, std::string_view consequence) {
    if (import_.properties.text(key(queue, property)).find("${") == std::string_view::npos) return false;
    differ("{}: its {} holds a variable, so {}", queue.path, property, consequence);
    return true;
  }

  void read_state(Queue& queue) {
    const std::string state = lower(import_.properties.text(key(queue, "state")));
    if (state == "stopped" || state == "draining") {
      if (queue.stopped_by == nullptr) queue.stopped_by = &queue;
    } else if (!state.empty() && state != "running") {
      differ("{}: its state {} is neither RUNNING nor STOPPED, and is left out", queue.path, quote(state));
    }
  }

  void read_creation(Queue& queue) {
    const bool by_mapping = import_.properties.is_true(key(queue, "auto-create-child-queue.enabled"));
    const bool flexible = import_.properties.is_true(key(queue, "auto-queue-creation-v2.enabled"));
    if (flexible) {
      queue.unchecked = true;
      differ("{}: YARN creates queues two levels below it, and a policy only one; the deeper ones are not checked",
             queue.path);
    } else if (by_mapping) {
      differ("{}: in YARN the leaves created under it take work only through a mapping; here they may also be named",
             queue.path);
    }
    queue.auto_create = (by_mapping || flexible) && queue.parent != nullptr;
    if (queue.auto_create) queue.is_leaf = false;
  }

  // The values that YARN gives to the queues that it creates under this one, the most exact first. The path in a
  // template's key may have * for its last segments.
  std::vector<const std::string*> template_values(const Queue& queue, std::string_view property) const {
    std::vector<const std::string*> values;
    std::string wildcards;
    for (const Queue* fixed = &queue; fixed != nullptr && queue.auto_create; fixed = fixed->parent, wildcards += "*.") {
      for (const std::string_view from :
           {"leaf-queue-template", "auto-queue-creation-v2.leaf-template", "auto-queue-creation-v2.template",
            "auto-queue-creation-v2.parent-template"}) {
        if (const std::string* value =
                import_.properties.find(key(*fixed, fmt::format("{}{}.{}", wildcards, from, property))))
          values.push_back(value);
      }
    }
    return values;
  }

  // A parent without listed children exists only for those that it creates, so its template can stand for its own
  // setting.
  const std::string* own_or_template(const Queue& queue, std::string_view property) const {
    const std::vector<const std::string*> templates = template_values(queue, property);
    return templates.empty() || lists_children(queue) ? import_.properties.find(key(queue, property))
                                                      : templates.front();
  }

  bool lists_children(const Queue& queue) const { return !import_.properties.text(key(queue, "queues")).empty(); }

  void read_accessible(Queue& queue, std::string_view list) {
    queue.accessible_labels.clear();
    for (const std::string_view label : entries_of(list)) {
      if (label == "*" || label_value_error(label).empty()) {
        queue.accessible_labels.emplace_back(label);
      } else {
        differ("{}: Kubernetes takes no node label {}, so it is left out", queue.path, quote(label));
      }
    }
    if (may_use_label(queue, "*")) queue.accessible_labels = {"*"};
  }

  void read_labels(Queue& queue) {
    const std::string* list = own_or_template(queue, "accessible-node-labels");
    if (list != nullptr && queue.parent != nullptr) {
      read_accessible(queue, is_variable(queue, "accessible-node-labels", "it may use every label") ? "*" : *list);
      const auto kept = [&](const std::string& label) { return may_use_label(queue, label); };
      charge(queue.accessible_labels.size() * queue.parent->accessible_labels.size() / 100);
      if (!std::ranges::all_of(queue.parent->accessible_labels, kept)) queue.default_label.clear();
    }
    constexpr std::string_view kDefault = "default-node-label-expression";
    if (const std::string* own = own_or_template(queue, kDefault)) queue.default_label = trim(*own);
    const std::string& label = queue.default_label;
    if (!label.empty() && (!label_value_error(label).empty() || !may_use_label(queue, label))) {
      differ("{}: its default label {} is not one that it may use, and is left out", queue.path, quote(label));
      queue.default_label.clear();
    }
    if (lists_children(queue) &&
        (!template_values(queue, kDefault).empty() || !template_values(queue, "accessible-node-labels").empty())) {
      differ(
          "{}: the labels of its template are left out: the queues created under it may use all of its own, "
          "and have no default",
          queue.path);
      queue.default_label.clear();
    }
  }

  // Returns whether it admits everyone.
  static bool add_acl(std::string_view acl, AccessList& list) {
    const std::size_t space = std::min(acl.find(' '), acl.size());
    bool everyone = false;
    for (const auto& [names, into] :
         {std::pair{acl.substr(0, space), &list.users}, {acl.substr(space), &list.groups}}) {
      for (const std::string_view name : entries_of(names)) {
        everyone = everyone || name == "*";
        into->add(name);
      }
    }
    return everyone;
  }

  // YARN admits whoever is in either list of the queue or of any ancestor.
  void read_access(Queue& queue) {
    if (queue.parent != nullptr) queue.submit = queue.parent->submit;
    if (queue.parent != nullptr && !queue.submit) return;
    std::vector<const std::string*> acls;
    bool open = false;
    for (const std::string_view property : {"acl_submit_applications", "acl_administer_queue"}) {
      const std::string* acl = import_.properties.find(key(queue, property));
      if (acl != nullptr) acls.push_back(acl);
      if ((acl == nullptr && queue.parent == nullptr) || is_variable(queue, property, "it is open to all")) open = true;
      for (const std::string* created : template_values(queue, property)) {
        if (lists_children(queue))
          differ("{}: whom the {} of its template admits may submit to every queue under it", queue.path, property);
        open = open || created->find("${") != std::string::npos;
        acls.push_back(created);
      }
    }
    if (acls.empty()) return;
    auto list = std::make_shared<AccessList>(queue.submit ? *queue.submit : AccessList());
    for (const std::string* acl : acls) open = add_acl(*acl, *list) || open;
    charge(list->users.entries().size() + list->groups.entries().size());
    queue.submit = open ? nullptr : std::move(list);
  }

  Import& import_;
  std::size_t entries_ = 0;
};

}  // namespace

void read_queues(Import& import) {
  QueueReader(import).read(import.tree.root(), 0);
  import.tree.finish();
  if (import.tree.root().children.empty()) {
    throw std::runtime_error(fmt::format("{}: {}root.queues names no queue", import.file, kPrefix));
  }
}

}  // namespace usher::policy::yarn
