#pragma once

#include <memory>

#include "inspect/live/find_object.h"
#include "inspect/stuck/situation.h"

// `usher why`.
namespace usher::inspect::stuck {

struct Question {
  std::string kind;  // in any of kubectl's spellings
  std::string name;
  std::string namespace_name;  // empty: the context's
};

// From "KIND/NAME" and nothing, or from "KIND" and "NAME". Throws std::runtime_error for anything else.
Question question_about(std::string kind, std::string name, std::string namespace_name);

struct Answer {
  live::Lineage lineage;
  std::unique_ptr<const Member> top;  // the last of the lineage
  Decision decision;
  Decision prediction;
  Inventory inventory;
  Situation situation;
  std::vector<std::string> turn;
  std::vector<cluster::Gap> gaps;
  Seconds now = 0;
};

// The answer points into the policy. Throws std::runtime_error if there is no such object.
Answer ask_why(const Question& question, live::Api& api, const Policy& policy, Seconds now);

std::string answer_text(const Answer& answer);
Json answer_json(const Answer& answer);

}  // namespace usher::inspect::stuck
