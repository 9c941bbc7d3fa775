#include "server/routes.h"

#include <fmt/core.h>

#include "base/text.h"

namespace usher::server {
namespace {

HttpResponse no_such_path(const HttpRequest& request, std::string_view paths) {
  return refusal(404, ErrorReason::kBadRequest,
                 fmt::format("no such path: {}; this port has {}", quote(request.path), paths));
}

HttpResponse wrong_method(const HttpRequest& request, std::string_view allow_header) {
  HttpResponse response = refusal(405, ErrorReason::kBadRequest,
                                  fmt::format("{} does not take the method {}", request.path, quote(request.method)));
  response.more_headers = allow_header;
  return response;
}

HttpResponse readiness(const State& state) {
  if (state.terminating) return {.status = 503, .body = "shutting down\n"};
  if (!state.source->settled()) return {.status = 503, .body = "reading the cluster\n"};
  return {.body = "ok\n"};
}

HttpResponse scrape(State& state) {
  const auto tls = state.tls.get();
  return {.body = state.metrics.render({
              .resources = state.source->status(),
              .view_rebuilds = state.source->rebuilds(),
              .dropped_log_lines = state.log.dropped_lines(),
              .certificate_expiry = tls == nullptr ? 0 : tls->expiry(),
              .connections = state.webhook_connections,
              .request_memory = state.memory.used(),
          }),
          .content_type = "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace

std::variant<Webhook, HttpResponse> route_webhook(const HttpRequest& request) {
  const std::string_view path = request.path;
  if (path != "/validate" && path != "/mutate") return no_such_path(request, "/validate and /mutate");
  if (request.method != "POST") return wrong_method(request, "Allow: POST\r\n");
  if (!request.is_json) return refusal(415, ErrorReason::kBadRequest, "the Content-Type must be application/json");
  return path == "/mutate" ? Webhook::kMutate : Webhook::kValidate;
}

HttpResponse answer_admin(const HttpRequest& request, State& state) {
  const std::string_view path = request.path;
  if (path != "/healthz" && path != "/readyz" && path != "/metrics") {
    return no_such_path(request, "/healthz, /readyz and /metrics");
  }
  if (request.method != "GET" && request.method != "HEAD") return wrong_method(request, "Allow: GET, HEAD\r\n");
  if (path == "/readyz") return readiness(state);
  if (path == "/metrics") return scrape(state);
  return {.body = "ok\n"};
}

}  // namespace usher::server
