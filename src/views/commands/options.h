// The options that create_matview and alter_matview both take.
#pragma once

#include "views/catalog/options.h"

namespace rowmatch::views {

// The number of each among a function's arguments.
struct OptionArguments {
    int lateness;
    int max_ahead;
    int max_delay;
    int watermark_per;
    int freeze_after;
    int on_error;
    int background;
    int paused;
};

// Changes the options whose argument is there and not NULL. 'none' gives one its default.
void read_option_arguments(FunctionCallInfo fcinfo, const OptionArguments& numbers,
                           ViewOptions& options);

}  // namespace rowmatch::views
