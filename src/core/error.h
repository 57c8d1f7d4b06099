// The exception for everything that a user can cause.
#pragma once

#if defined(POSTGRES_H) && !defined(ROWMATCH_SERVER_CODE)
#error "the core must not include server headers"
#endif

#include <exception>
#include <string>
#include <utility>

namespace rowmatch {

namespace sqlstate {
inline constexpr const char* feature_not_supported = "0A000";
inline constexpr const char* invalid_parameter_value = "22023";
inline constexpr const char* serialization_failure = "40001";
inline constexpr const char* syntax_error = "42601";
inline constexpr const char* undefined_object = "42704";
inline constexpr const char* duplicate_object = "42710";
inline constexpr const char* windowing_error = "42P20";
inline constexpr const char* program_limit_exceeded = "54000";
inline constexpr const char* statement_too_complex = "54001";
}  // namespace sqlstate

// Becomes an ereport(ERROR) at the boundary, so its texts follow the server's message style.
struct Error : std::exception {
    Error(const char* code, std::string message, int position = -1, std::string hint = {})
        : code(code), message(std::move(message)), hint(std::move(hint)), position(position) {}

    const char* what() const noexcept override { return message.c_str(); }

    const char* code;  // one of sqlstate::
    std::string message;
    std::string detail;
    std::string hint;
    int position;  // byte offset in the text being parsed, or -1
};

}  // namespace rowmatch
