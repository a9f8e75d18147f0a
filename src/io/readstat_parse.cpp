#include "io/readstat_parse.hpp"

#include <algorithm>
#include <exception>
#include <memory>

namespace weir {
namespace {

struct Parse {
  SasView* view;
  const SasHandlers* handlers;
  std::uint64_t position = 0;
  int variables_left = 0;
  std::exception_ptr failure;
};

/// Keeps exceptions out of C frames: once one is thrown, this and every later callback gives `failed`.
template <class Result, class Body>
Result guarded(void* context, Result failed, Body body) noexcept {
  Parse& parse = *static_cast<Parse*>(context);
  if (parse.failure) return failed;
  try {
    return body(parse);
  } catch (...) {
    parse.failure = std::current_exception();
    return failed;
  }
}

readstat_off_t on_seek(readstat_off_t offset, readstat_io_flags_t whence, void* context) {
  Parse& parse = *static_cast<Parse*>(context);
  if (whence != READSTAT_SEEK_CUR) parse.position = whence == READSTAT_SEEK_END ? parse.view->size() : 0;
  parse.position += static_cast<std::uint64_t>(offset);
  return static_cast<readstat_off_t>(parse.position);
}

// A failure reads nothing, because ReadStat compares the count as unsigned and would take -1 for success.
ssize_t on_read(void* into, std::size_t count, void* context) {
  return guarded<ssize_t>(context, 0, [&](Parse& parse) {
    count = std::min(count, parse.view->size() - std::min(parse.position, parse.view->size()));
    if (count > 0) parse.view->read(parse.position, {static_cast<char*>(into), count});
    parse.position += count;
    return static_cast<ssize_t>(count);
  });
}

int on_metadata(readstat_metadata_t* metadata, void* context) {
  return guarded<int>(context, READSTAT_HANDLER_ABORT, [&](Parse& parse) {
    parse.variables_left = readstat_get_var_count(metadata);
    if (parse.handlers->metadata) parse.handlers->metadata(*metadata);
    return READSTAT_HANDLER_OK;
  });
}

int on_variable(int /*index*/, readstat_variable_t* variable, const char* /*labels*/, void* context) {
  return guarded<int>(context, READSTAT_HANDLER_ABORT, [&](Parse& parse) {
    const bool is_wanted = parse.handlers->variable(*variable);
    if (--parse.variables_left == 0 && !parse.handlers->value) return READSTAT_HANDLER_ABORT;
    return is_wanted ? READSTAT_HANDLER_OK : READSTAT_HANDLER_SKIP_VARIABLE;
  });
}

int on_value(int /*row*/, readstat_variable_t* variable, readstat_value_t value, void* context) {
  return guarded<int>(context, READSTAT_HANDLER_ABORT, [&](Parse& parse) {
    parse.handlers->value(static_cast<std::size_t>(variable->index), value);
    return READSTAT_HANDLER_OK;
  });
}

}  // namespace

readstat_error_t parse_with_readstat(ReadStatFormat parse, SasView& view, const SasHandlers& handlers) {
  Parse state{.view = &view, .handlers = &handlers};
  const std::unique_ptr<readstat_parser_t, void (*)(readstat_parser_t*)> owner(readstat_parser_init(),
                                                                               readstat_parser_free);
  readstat_parser_t* const parser = owner.get();
  readstat_set_io_ctx(parser, &state);
  readstat_set_open_handler(parser, [](const char*, void*) { return 0; });
  readstat_set_close_handler(parser, [](void*) { return 0; });
  readstat_set_update_handler(parser, [](long, readstat_progress_handler, void*, void*) { return READSTAT_OK; });
  readstat_set_seek_handler(parser, on_seek);
  readstat_set_read_handler(parser, on_read);
  // ReadStat would call iconv on every value, ASCII too, and yet let invalid UTF-8 through.
  readstat_set_handler_character_encoding(parser, nullptr);
  readstat_set_metadata_handler(parser, on_metadata);
  readstat_set_variable_handler(parser, on_variable);
  if (handlers.value) readstat_set_value_handler(parser, on_value);
  const readstat_error_t status = parse(parser, "", &state);
  if (state.failure) std::rethrow_exception(state.failure);
  return status == READSTAT_ERROR_USER_ABORT ? READSTAT_OK : status;
}

}  // namespace weir
