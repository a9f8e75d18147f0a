#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/file.hpp"

namespace weir {

/// The file of `--junit` for a project. It is opened before the work, so that a bad path costs none.
class JunitFile {
 public:
  /// An empty path means that none is wanted.
  explicit JunitFile(std::string path) : path_(std::move(path)) {
    if (path_ == "-") throw Error("the report takes standard output, so --junit needs the name of a file");
    if (!path_.empty()) file_.emplace(path_);
  }

  /// Throws if it would replace one of `inputs`.
  void save(const std::string& xml, const std::vector<std::string>& inputs) {
    if (!file_) return;
    refuse_overwrites(inputs, {&path_, 1});
    file_->file().write(xml);
    file_->publish();
  }

 private:
  std::string path_;
  std::optional<OutputFile> file_;
};

}  // namespace weir
