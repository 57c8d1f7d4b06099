#include "views/commands/options.h"

#include "views/commands/arguments.h"

namespace rowmatch::views {
namespace {

void read_distance(FunctionCallInfo fcinfo, int number, const char** option) {
    if (const char* text = optional_text(fcinfo, number))
        *option = strcmp(as_keyword(text), "none") != 0 ? text : nullptr;
}

// The first of `accepted` is the default, which is not stored.
void read_keyword(FunctionCallInfo fcinfo, int number, const char* name,
                  std::initializer_list<const char*> accepted, const char** option) {
    const char* text = optional_text(fcinfo, number);
    if (text == nullptr)
        return;
    const int choice = strcmp(as_keyword(text), "none") != 0 ? choose(name, text, accepted) : 0;
    *option = choice != 0 ? accepted.begin()[choice] : nullptr;
}

void read_flag(FunctionCallInfo fcinfo, int number, bool* option) {
    if (is_given(fcinfo, number))
        *option = PG_GETARG_BOOL(number);
}

}  // namespace

void read_option_arguments(FunctionCallInfo fcinfo, const OptionArguments& numbers,
                           ViewOptions& options) {
    read_distance(fcinfo, numbers.lateness, &options.lateness);
    read_distance(fcinfo, numbers.max_ahead, &options.max_ahead);
    read_distance(fcinfo, numbers.max_delay, &options.max_delay);
    read_distance(fcinfo, numbers.freeze_after, &options.freeze_after);
    read_keyword(fcinfo, numbers.watermark_per, "watermark_per", {"view", "source", "partition"},
                 &options.watermark_per);
    read_keyword(fcinfo, numbers.on_error, "on_error", {"hold", "skip"}, &options.on_error);
    read_flag(fcinfo, numbers.background, &options.background);
    read_flag(fcinfo, numbers.paused, &options.paused);
}

}  // namespace rowmatch::views
