# Formatters and linters, for `make lint`.
name: weir-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang-22=22.1.0  # clang-tidy needs its built-in headers.
  - python=3.12
  - ruff
  - mypy
