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
    appendBinaryStringInfoNT(heap, reinterpret_cast<const char*>(&length), sizeof length);
    appendBinaryStringInfoNT(heap, bytes, static_cast<int>(size));
    return word;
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
    if (!detoast_ && (VARATT_IS_EXTERNAL_ONDISK(bytes) ? !fetch_ : VARATT_IS_COMPRESSED(bytes)))
        return encode_string(bytes, VARSIZE_ANY(bytes), opaque_flag, heap);

    varlena* plain = PG_DETOAST_DATUM_PACKED(datum);
    const Word word = encode_string(VARDATA_ANY(plain), VARSIZE_ANY_EXHDR(plain), 0, heap);
    if (reinterpret_cast<char*>(plain) != bytes)
        pfree(plain);
    return word;
}

Datum Codec::decode_fixed(Word word) const {
    if (storage_ == Storage::float4)
        return Float4GetDatum(static_cast<float4>(std::bit_cast<double>(word)));
    return word;
}

// Returns where the string's bytes belong.
char* Codec::allocate(Word word, size_t size, Datum* datum) const {
    const bool opaque = !is_inline(word) && (word & opaque_flag) != 0;
    const size_t header = storage_ == Storage::varlena && !opaque ? VARHDRSZ : 0;
    char* value = static_cast<char*>(palloc(header + size));
    if (header != 0)
        SET_VARSIZE(value, header + size);
    *datum = PointerGetDatum(value);
    return value + header;
}

Datum Codec::decode(Word word, const char* heap) const {
    if (!is_string())
        return decode_fixed(word);
    Datum datum = 0;
    if (is_inline(word)) {
        copy_inline(word, allocate(word, inline_size(word), &datum));
    } else {
        const std::string_view bytes = heap_string(word, heap);
        memcpy(allocate(word, bytes.size(), &datum), bytes.data(), bytes.size());
    }
    return datum;
}

Datum Codec::decode_other(Word word, Window& window) const {
    if (!is_string() || is_inline(word))
        return decode(word, nullptr);
    Datum datum = 0;
    char* bytes = allocate(word, call_engine([&] { return window.string_size(word); }), &datum);
    call_engine([&] { window.copy_string(word, bytes); });
    return datum;
}

}  // namespace rowmatch
