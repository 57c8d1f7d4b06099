#include "pg/settings.h"

#include "pg/server.h"

extern "C" {
#include "utils/guc.h"
#include "utils/plancache.h"
}

namespace rowmatch {
namespace {

int input_strategy = static_cast<int>(InputStrategy::automatic);
int kernels = static_cast<int>(KernelChoice::automatic);
int invalid_skip = 0;
bool enable_partitionwise = true;
bool enable_prefilter = true;
bool enable_page_reads = true;
bool enable_one_pass = true;

const config_enum_entry input_strategies[] = {
    {"auto", static_cast<int>(InputStrategy::automatic), false},
    {"hash", static_cast<int>(InputStrategy::hash), false},
    {"ordered", static_cast<int>(InputStrategy::ordered), false},
    {nullptr, 0, false},
};

const config_enum_entry kernel_choices[] = {
    {"auto", static_cast<int>(KernelChoice::automatic), false},
    {"portable", static_cast<int>(KernelChoice::portable), false},
    {"off", static_cast<int>(KernelChoice::off), false},
    {nullptr, 0, false},
};

const config_enum_entry invalid_skip_actions[] = {
    {"degrade", 0, false},
    {"error", 1, false},
    {nullptr, 0, false},
};

// Plans for other servers carry the setting (plan/remote.h).
void assign_invalid_skip(int value, void* /*extra*/) {
    if (value != invalid_skip)
        ResetPlanCache();
}

void define(const char* name, const char* description, int* variable,
            const config_enum_entry* options, GucEnumAssignHook assign = nullptr) {
    DefineCustomEnumVariable(name, description, nullptr, variable, *variable, options, PGC_USERSET,
                             GUC_EXPLAIN, nullptr, assign, nullptr);
}

void define(const char* name, const char* description, bool* variable) {
    DefineCustomBoolVariable(name, description, nullptr, variable, *variable, PGC_USERSET,
                             GUC_EXPLAIN, nullptr, nullptr, nullptr);
}

}  // namespace

void define_settings() {
    define("rowmatch.invalid_skip",
           "Sets what happens when AFTER MATCH SKIP has no row to resume at.", &invalid_skip,
           invalid_skip_actions, assign_invalid_skip);
    define("rowmatch.input_strategy", "Sets how the planner brings rows into partition order.",
           &input_strategy, input_strategies);
    define("rowmatch.kernels", "Sets which compiled evaluation of expressions is used.", &kernels,
           kernel_choices);
    define("rowmatch.enable_partitionwise",
           "Enables matching each partition of a table separately.", &enable_partitionwise);
    define("rowmatch.enable_page_reads", "Enables reading a table's rows a page at a time.",
           &enable_page_reads);
    define("rowmatch.enable_one_pass", "Enables finding matches without backtracking.",
           &enable_one_pass);
    define("rowmatch.enable_prefilter",
           "Enables reading only the partitions that can have a match.", &enable_prefilter);
    MarkGUCPrefixReserved("rowmatch");
}

InputStrategy input_strategy_setting() {
    return static_cast<InputStrategy>(input_strategy);
}

KernelChoice kernels_setting() {
    return static_cast<KernelChoice>(kernels);
}

bool partitionwise_is_enabled() {
    return enable_partitionwise;
}

bool page_reads_are_enabled() {
    return enable_page_reads;
}

bool prefilter_is_enabled() {
    return enable_prefilter;
}

bool one_pass_is_enabled() {
    return enable_one_pass;
}

bool invalid_skip_is_error() {
    return invalid_skip != 0;
}

}  // namespace rowmatch
