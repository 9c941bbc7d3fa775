#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <string>
#include <vector>

#include "inspect/files/run.h"
#include "tests/kube/scratch.h"
#include "tests/support/catch.h"

namespace usher::tests {

using Lines = std::vector<std::string>;

// A repository that lasts for one test.
class Folder : public Scratch {
 public:
  Folder() { std::filesystem::create_directory(path(".git")); }

  // "FILE RULE" for each finding, and then the failures.
  Lines check(const Lines& names, inspect::files::Run run = {}) const {
    for (const std::string& name : names) run.paths.push_back(path(name));
    const inspect::files::Outcome outcome = inspect::files::run(run);
    Lines found;
    for (const inspect::report::File& file : outcome.files) {
      const std::string name = std::filesystem::relative(file.name, path("."));
      for (const auto& placed : file.found.findings) found.push_back(fmt::format("{} {}", name, placed.finding.rule));
    }
    found.insert(found.end(), outcome.failures.begin(), outcome.failures.end());
    return found;
  }
};

inline std::string job_in(std::string_view queue, int cpu = 1) {
  return fmt::format(R"(apiVersion: batch/v1
kind: Job
metadata:
  name: train
  labels:
    kueue.x-k8s.io/queue-name: {}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: trainer:1
          resources:
            requests:
              cpu: {}
)",
                     queue, cpu);
}

// A LocalQueue and its ClusterQueue of one name, with their flavor.
inline std::string queue_with(std::string_view name, int cpu) {
  return fmt::format(R"(apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {{name: plain}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {{name: {0}}}
spec:
  namespaceSelector: {{}}
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{{name: plain, resources: [{{name: cpu, nominalQuota: {1}}}]}}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {{name: {0}}}
spec: {{clusterQueue: {0}}}
)",
                     name, cpu);
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace usher::tests
