#include "pg/eval/codec.h"

#include <bit>

#include "core/rows/window.h"
#include "pg/boundary.h"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/lsyscache.h"
}

namespace rowmatch {
namespace {

Word encode_string(const char* bytes, size_t size, Word flag, StringInfo heap) {
    if (size <= max_inline_bytes && flag == 0)
        return make_inline(bytes, size);
    const Word word = make_heap_word(heap->len, flag);
    const auto length = static_cast<uint32_t>(size);
    const auto needed = static_cast<int>(sizeof length + size);
    if (needed >= heap->maxlen - heap->len)
        enlargeStringInfo(heap, needed);
    std::memcpy(heap->data + heap->len, &length, sizeof length);
    std::memcpy(heap->data + heap->len + sizeof length, bytes, size);
    heap->len += needed;
    return word;
}

auto allocator(Buffer<char>& storage) {
    return [&storage](size_t bytes) {
        storage.resize(bytes);
        return storage.data();
    };
}

}  // namespace

Codec::Codec(Oid type) {
    bool by_value = false;
    get_typlenbyval(type, &length_, &by_value);
    if (!by_value)
        storage_ = length_ == -1 ? Storage::varlena
                   : length_ < 0 ? Storage::cstring
                                 : Storage::fixed;
    else if (length_ == sizeof(float4) && getBaseType(type) == FLOAT4OID)
        storage_ = Storage::float4;
    else
        unused_bits_ = 64 - 8 * length_;
}

Word Codec::encode_other(Datum datum, StringInfo heap) const {
    char* bytes = DatumGetPointer(datum);
    switch (storage_) {
        case Storage::float4:
            return std::bit_cast<Word>(static_cast<double>(DatumGetFloat4(datum)));
        case Storage::cstring:
            return encode_string(bytes, strlen(bytes) + 1, 0, heap);
        case Storage::fixed:
            return encode_string(bytes, length_, 0, heap);
        default:
            break;
    }
    if (!VARATT_IS_EXTERNAL(bytes) && !VARATT_IS_COMPRESSED(bytes))
        return encode_string(VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes), 0, heap);
    if (!detoast_ && (VARATT_IS_EXTERNAL_ONDISK(bytes) ? !fetch_ : VARATT_IS_COMPRESSED(bytes)))
        return encode_string(bytes, VARSIZE_ANY(bytes), opaque_flag, heap);

    varlena* plain = PG_DETOAST_DATUM_PACKED(datum);
    const Word word = encode_string(VARDATA_ANY(plain), VARSIZE_ANY_EXHDR(plain), 0, heap);
    if (reinterpret_cast<char*>(plain) != bytes)
        pfree(plain);
    return word;
}

void Codec::encode_stored(std::span<const Datum> datums, Word* words, size_t stride,
                          StringInfo heap) const {
    auto encode_all = [&](auto encode_one) {
        for (const Datum datum : datums) {
            *words = encode_one(datum);
            words += stride;
        }
    };
    if (storage_ == Storage::integer) {
        encode_all([bits = unused_bits_](Datum datum) { return sign_extend(datum, bits); });
    } else if (storage_ == Storage::varlena && std::endian::native == std::endian::little) {
        // A tuple's header comes before its values, so the eight bytes that end with one are there.
        encode_all([&](Datum datum) {
            const char* value = DatumGetPointer(datum);
            const size_t size = VARSIZE_1B(value) - VARHDRSZ_SHORT;
            if (!VARATT_IS_1B(value) || size > max_inline_bytes)
                return encode_other(datum, heap);
            Word bytes = 0;
            std::memcpy(&bytes, VARDATA_1B(value) + size - sizeof bytes, sizeof bytes);
            return (bytes >> 8 * (max_inline_bytes - size) & ~Word{0xff}) | inline_tag(size);
        });
    } else {
        encode_all([&](Datum datum) { return encode(datum, heap); });
    }
}

// allocate(bytes) gives the datum's memory, and copy(target) puts the string's bytes in it.
template <class Allocate, class Copy>
Datum Codec::decode_string(Word word, size_t size, Allocate allocate, Copy copy) const {
    const bool opaque = !is_inline(word) && (word & opaque_flag) != 0;
    const size_t header = storage_ == Storage::varlena && !opaque ? VARHDRSZ : 0;
    char* value = static_cast<char*>(allocate(header + size));
    if (header != 0)
        SET_VARSIZE(value, header + size);
    copy(value + header);
    return PointerGetDatum(value);
}

template <class Allocate>
Datum Codec::decode_string(Word word, const char* heap, Allocate allocate) const {
    if (is_inline(word)) {
        return decode_string(word, inline_size(word), allocate,
                             [&](char* target) { copy_inline(word, target); });
    }
    const std::string_view bytes = heap_string(word, heap);
    return decode_string(word, bytes.size(), allocate,
                         [&](char* target) { memcpy(target, bytes.data(), bytes.size()); });
}

Datum Codec::decode(Word word, const char* heap) const {
    return is_string() ? decode_string(word, heap, palloc) : decode_fixed(word);
}

Datum Codec::decode_other(Word word, Window& window) const {
    if (!is_string() || is_inline(word))
        return decode(word, nullptr);
    return decode_string(
        word, call_engine([&] { return window.string_size(word); }), palloc,
        [&](char* target) { call_engine([&] { window.copy_string(word, target); }); });
}

Datum Codec::decode_into(Word word, const char* heap, Buffer<char>& storage) const {
    return is_string() ? decode_string(word, heap, allocator(storage)) : decode_fixed(word);
}

Datum Codec::decode_string_into(Word word, Window& window, Buffer<char>& storage) const {
    if (is_inline(word))
        return decode_string(word, nullptr, allocator(storage));
    return decode_string(word, window.string_size(word), allocator(storage),
                         [&](char* target) { window.copy_string(word, target); });
}

}  // namespace rowmatch
