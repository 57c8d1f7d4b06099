#include "views/updates/key_set.h"

extern "C" {
#include "utils/hsearch.h"
}

namespace rowmatch::views {

KeySet::KeySet() {
    HASHCTL options{};
    options.keysize = options.entrysize = sizeof(RowKey);
    options.hcxt = CurrentMemoryContext;
    keys_ = hash_create("rowmatch keys", 64, &options, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

void KeySet::add_keys_of(const Segment& segment) {
    for (int i = 0, count = segment.key_count(); i < count; i++) {
        const RowKey key = segment.key(i);
        hash_search(keys_, &key, HASH_ENTER, nullptr);
    }
}

bool KeySet::contains(const RowKey& key) const {
    return hash_search(keys_, &key, HASH_FIND, nullptr) != nullptr;
}

bool KeySet::remove(const RowKey& key) {
    return hash_search(keys_, &key, HASH_REMOVE, nullptr) != nullptr;
}

SortedKeys::SortedKeys()
    : key_(MakeSingleTupleTableSlot(descriptor_of(add_row_key_columns(NIL)), &TTSOpsVirtual)),
      sorter_(key_->tts_tupleDescriptor) {}

void SortedKeys::add(const RowKey& key) {
    key.store(blank(key_));
    sorter_.receive(key_);
}

}  // namespace rowmatch::views
