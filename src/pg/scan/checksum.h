// Engine code.
#pragma once

#include "core/match/scan.h"
#include "pg/eval/binding.h"
#include "pg/scan/observer.h"

namespace rowmatch {

// As ObservedRows::checksum.
Checksum checksum_rows(const Binding& binding, Scan& scan, int64_t first, int64_t count);

}  // namespace rowmatch
