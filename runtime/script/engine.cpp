#include "runtime/script/engine.h"

#include "runtime/base/error.h"
#include "runtime/functions/ecmascript.h"

#include <algorithm>
#include <memory>

namespace ktrc::rt::script {

static constexpr Text library = "(function (native, global) {"
#include "runtime/script/library/rhino.js.inc"
// Each part uses those before it.
#include "runtime/script/library/java.js.inc"
//
#include "runtime/script/library/pdi.js.inc"
//
#include "runtime/script/library/values.js.inc"
//
#include "runtime/script/library/step.js.inc"
    ;
static constexpr Text jobLibrary =
#include "runtime/script/library/job.js.inc"
    ;

/// Compiling the library takes far longer than most scripts run, and a job may start an engine for each of many rows.
template <bool inJob>
static const std::string &libraryBytecode() {
  static const std::string bytecode = [] {
    const std::unique_ptr<duk_context, void (*)(duk_context *)> heap(duk_create_heap_default(), duk_destroy_heap);
    const std::string source = cat(library, inJob ? jobLibrary : "", "return hooks; })");
    if (!heap || duk_peval_lstring(heap.get(), source.data(), source.size()) != DUK_EXEC_SUCCESS)
      throw Error("cannot start the JavaScript engine: ", heap ? duk_safe_to_string(heap.get(), -1) : "out of memory");
    duk_dump_function(heap.get());
    size_t size = 0;
    const void *bytes = duk_get_buffer(heap.get(), -1, &size);
    return std::string(static_cast<const char *>(bytes), size);
  }();
  return bytecode;
}

Engine::Engine(bool inJob) : context_(duk_create_heap(nullptr, nullptr, nullptr, this, nullptr)) {
  if (!context_)
    throw std::bad_alloc();
  const std::string &bytecode = inJob ? libraryBytecode<true>() : libraryBytecode<false>();
  const std::optional<std::string> failure = attempt([&] {
    duk_push_heap_stash(context_);
    std::ranges::copy(bytecode, static_cast<char *>(duk_push_fixed_buffer(context_, bytecode.size())));
    duk_load_function(context_);
    pushNatives(context_);
    duk_push_global_object(context_);
    duk_call(context_, 2);
    hooks_ = duk_get_heapptr(context_, -1);
    duk_put_prop_string(context_, -2, "hooks");
  });
  if (failure) {
    duk_destroy_heap(context_);
    throw Error("cannot start the JavaScript engine: ", *failure);
  }
}

Engine::~Engine() { duk_destroy_heap(context_); }

Engine &Engine::of(duk_context *context) {
  duk_memory_functions functions;
  duk_get_memory_functions(context, &functions);
  return *static_cast<Engine *>(functions.udata);
}

std::optional<std::string> Engine::finishAttempt(duk_int_t status) {
  std::optional<std::string> message;
  if (status != DUK_EXEC_SUCCESS) {
    if (hooks_) {
      duk_push_heapptr(context_, hooks_);
      duk_get_prop_string(context_, -1, "describe");
      duk_replace(context_, -2);
      duk_insert(context_, -2);
      duk_pcall(context_, 1);
    }
    duk_safe_to_string(context_, -1);
    message = text(-1);
  }
  duk_pop(context_);
  return message;
}

void Engine::callHook(const char *name, int arguments) {
  duk_push_heapptr(context_, hooks_);
  duk_get_prop_string(context_, -1, name);
  duk_insert(context_, -2 - arguments);
  duk_pop(context_);
  duk_call(context_, arguments);
}

void *Engine::compile(Text source, const char *name) {
  duk_push_heap_stash(context_);
  pushText(source);
  duk_push_string(context_, name);
  duk_compile(context_, 0);
  void *program = duk_get_heapptr(context_, -1);
  duk_put_prop_string(context_, -2, name);
  duk_pop(context_);
  return program;
}

void Engine::pushText(Text text) {
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0xF0; })) {
    TextBuilder &units = host.frame.text;
    units.begin();
    forEachUnit(text, [&](char16_t unit) { appendCodePoint(units, unit); });
    text = units.current();
  }
  duk_push_lstring(context_, text.data(), text.size());
}

Text Engine::text(duk_idx_t index) {
  size_t size = 0;
  const char *data = duk_to_lstring(context_, index, &size);
  return fn::ecmaWellFormed(host.frame, {data, size});
}

void Engine::pushBytes(Text bytes) {
  std::ranges::copy(bytes, static_cast<char *>(duk_push_fixed_buffer(context_, bytes.size())));
  duk_push_buffer_object(context_, -1, 0, bytes.size(), DUK_BUFOBJ_INT8ARRAY);
  duk_remove(context_, -2);
}

std::optional<Text> Engine::bytes(duk_idx_t index) {
  if (!duk_is_buffer_data(context_, index))
    return std::nullopt;
  size_t size = 0;
  const void *data = duk_get_buffer_data(context_, index, &size);
  return size ? Text(static_cast<const char *>(data), size) : "";
}

} // namespace ktrc::rt::script
