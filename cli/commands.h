#pragma once

namespace CLI {
class App;
}

namespace usher::cli {

enum class Exit { kClean = 0, kFindings = 1, kFailure = 2 };

// Each adds its subcommand, whose callback sets `exit`. An exception from a callback is Exit::kFailure.
void add_check(CLI::App& app, Exit& exit);
void add_fix(CLI::App& app, Exit& exit);
void add_lsp(CLI::App& app, Exit& exit);
void add_serve(CLI::App& app, Exit& exit);
void add_fit(CLI::App& app, Exit& exit);
void add_why(CLI::App& app, Exit& exit);
void add_audit(CLI::App& app, Exit& exit);
void add_queues(CLI::App& app, Exit& exit);
void add_snapshot(CLI::App& app, Exit& exit);
void add_rules(CLI::App& app, Exit& exit);
void add_explain(CLI::App& app, Exit& exit);
void add_completion(CLI::App& app, Exit& exit);

Exit run(int argc, const char* const* argv);

}  // namespace usher::cli
