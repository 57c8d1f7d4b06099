// The rowmatch.* settings.
#pragma once

#include <cstdint>

namespace rowmatch {

enum class InputStrategy : uint8_t { automatic, hash, ordered };
enum class KernelChoice : uint8_t { automatic, portable, off };

void define_settings();

InputStrategy input_strategy_setting();
KernelChoice kernels_setting();
bool invalid_skip_is_error();
bool partitionwise_is_enabled();
bool prefilter_is_enabled();
bool page_reads_are_enabled();
bool one_pass_is_enabled();

}  // namespace rowmatch
