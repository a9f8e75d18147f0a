#include "cli/stop_signals.hpp"

#include <semaphore.h>

#include <cerrno>
#include <csignal>

namespace weir {
namespace {

// A handler may post a semaphore, and little else. Blocking the signals for sigwait() instead would block them in
// the scripts that flows start, too.
sem_t signalled;

void handle_with(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) (void)std::signal(signal, handler);
}

void notice(int /*signal*/) {
  handle_with(SIG_DFL);
  ::sem_post(&signalled);
}

}  // namespace

StopSignals::StopSignals() {
  ::sem_init(&signalled, 0, 0);
  listener_ = std::jthread([this] {
    while (::sem_wait(&signalled) != 0 && errno == EINTR) {
    }
    stop_.request_stop();
  });
  handle_with(notice);
}

StopSignals::~StopSignals() { notice(0); }

}  // namespace weir
