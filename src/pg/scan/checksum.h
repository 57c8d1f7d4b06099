// Engine code.
#pragma once

#include "core/rows/window.h"
#include "pg/eval/binding.h"
#include "pg/scan/observer.h"

namespace rowmatch {

// As ObservedRows::checksum.
Checksum checksum_rows(const Binding& binding, Window& window, int64_t first, int64_t count);

}  // namespace rowmatch
