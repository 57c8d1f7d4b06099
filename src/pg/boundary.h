// The boundary between the server's errors and C++ exceptions.
//
// Every function outside the core is one of two kinds:
//
//   server code   may raise (ereport, a longjmp). It never throws, and has no local or temporary
//                 with a destructor. Its memory comes from memory contexts.
//   engine code   may throw and use any C++. It never raises. All of the core is engine code.
//
// Engine code reaches server code through call_server, and the reverse through call_engine. They
// nest. A server error is not copied on its way through engine code: it stays pending while the
// C++ stack unwinds, and is then thrown on untouched. So no destructor may use the server, and
// nothing but call_engine may catch ServerError.
#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include "pg/server.h"
#include "pg/shim.h"

namespace rowmatch {

struct ServerError {};

namespace detail {
void remember_current_exception() noexcept;
[[noreturn]] void raise_remembered_exception(const char* source);
}  // namespace detail

// Runs server code from engine code. Throws ServerError if it raises.
template <class Function>
auto call_server(Function function) {
    using Result = decltype(function());
    if constexpr (std::is_void_v<Result>) {
        auto trampoline = [](void* pointer) noexcept { (*static_cast<Function*>(pointer))(); };
        if (!rowmatch_try(trampoline, &function))
            throw ServerError{};
    } else {
        static_assert(std::is_trivially_destructible_v<Result>);
        Result result{};
        call_server([&] { result = function(); });
        return result;
    }
}

// Runs engine code from server code. Raises if it throws. An Error's position counts in `source`.
template <class Function>
auto call_engine(Function function, const char* source = nullptr) {
    using Result = decltype(function());
    static_assert(std::is_trivially_destructible_v<Function>);
    static_assert(std::is_void_v<Result> || std::is_trivially_destructible_v<Result>);
    try {
        return function();
    } catch (...) {
        detail::remember_current_exception();
    }
    detail::raise_remembered_exception(source);
}

// Engine code. A copy in CurrentMemoryContext.
inline char* server_string(const std::string& text) {
    return call_server([&] { return pstrdup(text.c_str()); });
}

// A C++ object that is destroyed when a memory context is reset or deleted, as happens after an
// error too. The context's children are gone by then, so the destructor must not touch them.
template <class T>
class ContextOwned {
  public:
    // Server code. `make` is engine code that returns a T* from new.
    template <class Make>
    static ContextOwned* create(MemoryContext context, Make make, const char* source = nullptr) {
        auto* self = new (MemoryContextAlloc(context, sizeof(ContextOwned))) ContextOwned;
        self->callback_.func = [](void* owner) { static_cast<ContextOwned*>(owner)->destroy(); };
        self->callback_.arg = self;
        MemoryContextRegisterResetCallback(context, &self->callback_);
        self->object_ = call_engine(make, source);
        return self;
    }

    T* get() const { return object_; }

    // Destroys the object ahead of its context.
    void destroy() noexcept { delete std::exchange(object_, nullptr); }

  private:
    MemoryContextCallback callback_{};
    T* object_ = nullptr;
};

}  // namespace rowmatch
