#include "base/scratch_folder.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <string>

#include "base/error.hpp"
#include "base/file.hpp"

namespace weir {

// No handler runs on SIGKILL, so a shell of its own waits for this process to close a pipe, and then sweeps.
ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::absolute(temporary_folder()) / "weir-XXXXXX";
  std::array<int, 2> ends{};
  if (::mkdtemp(name.data()) == nullptr || ::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw_system_error("write", "a temporary folder in " + temporary_folder());
  path_ = name;
  lifeline_ = ends[1];
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);  // Out of the reach of Ctrl-C.
  std::array<std::string, 3> words = {"sh", "-c", R"(read -r _; exec rm -rf -- "$0")"};
  const std::array<char*, 5> arguments = {words[0].data(), words[1].data(), words[2].data(), name.data(), nullptr};
  if (::posix_spawn(&sweeper_, "/bin/sh", &actions, &attributes, arguments.data(), environ) != 0) sweeper_ = 0;
  ::posix_spawn_file_actions_destroy(&actions);
  ::posix_spawnattr_destroy(&attributes);
  ::close(ends[0]);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  ::close(lifeline_);
  if (sweeper_ != 0) ::waitpid(sweeper_, nullptr, 0);
}

}  // namespace weir
