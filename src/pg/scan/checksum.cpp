// Checksums are stored, and compared after a restore or an upgrade. One that changes for the same
// rows costs time but not correctness, as happens with the object ids in a composite value.
#include "pg/scan/checksum.h"

#include <string>

#include "pg/boundary.h"

extern "C" {
#include "catalog/pg_enum.h"
#include "common/hashfn.h"
#include "utils/syscache.h"
}

namespace rowmatch {
namespace {

constexpr Word null_hash = 0x5bd1e9955bd1e995;

Word hash_of(std::string_view bytes) {
    return hash_bytes_extended(reinterpret_cast<const unsigned char*>(bytes.data()),
                               static_cast<int>(bytes.size()), 0);
}

// Server code.
Word hash_of_label(Oid value) {
    HeapTuple tuple = SearchSysCache1(ENUMOID, ObjectIdGetDatum(value));
    if (!HeapTupleIsValid(tuple))
        elog(ERROR, "cache lookup failed for enum value %u", value);
    const Word hash = hash_of(NameStr(reinterpret_cast<Form_pg_enum>(GETSTRUCT(tuple))->enumlabel));
    ReleaseSysCache(tuple);
    return hash;
}

class Summer {
  public:
    explicit Summer(Scan& scan) : window_(scan.window()), pager_(scan.pager()) {}

    void add(Word word) { sum_.value = mix(sum_.value ^ word) + 1; }
    void add_column(const Column& column, int index, int64_t first, int64_t end);
    Checksum sum() const { return sum_; }

  private:
    Word hash_of_string(Word word);

    Window& window_;
    Pager& pager_;
    Checksum sum_;
    std::string bytes_;
};

Word Summer::hash_of_string(Word word) {
    bytes_.resize(window_.string_size(word));
    window_.copy_string(word, bytes_.data());
    if ((word & opaque_flag) != 0 && VARATT_IS_EXTERNAL(bytes_.data()))
        sum_.is_complete = false;
    return hash_of(bytes_);
}

void Summer::add_column(const Column& column, int index, int64_t first, int64_t end) {
    for (int64_t row = first; row < end; row++) {
        pager_.step();
        const Word word = window_.word(index, row);
        if (word == null_word && window_.is_null(index, row))
            add(null_hash);
        else if (column.is_enum)
            add(call_server([&] { return hash_of_label(static_cast<Oid>(word)); }));
        else
            add(column.codec.is_string() && !is_inline(word) ? hash_of_string(word) : word);
    }
}

}  // namespace

Checksum checksum_rows(const Binding& binding, Scan& scan, int64_t first, int64_t count) {
    Window& window = scan.window();
    const int64_t end = window.has(first + count - 1) ? first + count : window.size();
    Summer summer(scan);
    summer.add(end - first);
    for (int i = 0; i < binding.values.size(); i++)
        summer.add_column(*binding.values[i], i, first, end);
    return summer.sum();
}

}  // namespace rowmatch
