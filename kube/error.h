#pragma once

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>

namespace usher::kube {

// The API server was not reached, or what it sent cannot be read.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The other end closed or reset the connection, so asking again may work.
class ConnectionLost : public Error {
 public:
  using Error::Error;
};

// The connection was lost after a part of the answer had been handed on.
class AnswerCut : public Error {
 public:
  using Error::Error;
};

class TimedOut : public Error {
 public:
  using Error::Error;
};

inline constexpr int kUnauthorized = 401;
inline constexpr int kForbidden = 403;
inline constexpr int kNotFound = 404;
inline constexpr int kGone = 410;
inline constexpr int kTooManyRequests = 429;

// The API server said no.
class ApiError : public Error {
 public:
  ApiError(int code, const std::string& message) : Error(message), status(code) {}

  int status;
  std::string server_message;  // whole, as the API server wrote it
  // For a 404: the kind is served, and it is the object that does not exist.
  bool object_missing = false;
  std::optional<std::chrono::seconds> retry_after;
};

}  // namespace usher::kube
