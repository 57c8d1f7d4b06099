// Converts between the server's datums and the core's words (core/rows/row.h). Server code.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "core/rows/row.h"
#include "pg/server.h"

extern "C" {
#include "lib/stringinfo.h"
}

namespace rowmatch {

class Window;

class Codec {
  public:
    Codec() = default;
    explicit Codec(Oid type);

    bool is_string() const { return storage_ >= Storage::varlena; }

    // By default a toasted value is carried as it is, and only read if something looks at it.
    void always_detoast() { detoast_ = true; }
    bool always_detoasts() const { return detoast_; }

    // For words that outlast the snapshot. A value compressed in its row is still carried as it is.
    void fetch_external() { fetch_ = true; }

    // A long value goes to the end of `heap`. Detoasting allocates in CurrentMemoryContext.
    Word encode(Datum datum, StringInfo heap) const {
        if (storage_ == Storage::integer)
            return sign_extend(datum, unused_bits_);
        if (storage_ == Storage::varlena && VARATT_IS_1B(DatumGetPointer(datum))) {
            const char* value = DatumGetPointer(datum);
            const size_t size = VARSIZE_1B(value) - VARHDRSZ_SHORT;  // huge for a toast pointer
            if (size <= max_inline_bytes)
                return make_inline(VARDATA_1B(value), size);
        }
        return encode_other(datum, heap);
    }

    // The same for values that lie in heap tuples. Puts the words `stride` apart.
    void encode_stored(std::span<const Datum> datums, Word* words, size_t stride,
                       StringInfo heap) const;

    // The result is in CurrentMemoryContext.
    Datum decode(Word word, const char* heap) const;
    Datum decode(Word word, Window& window) const {
        return storage_ == Storage::integer ? word : decode_other(word, window);
    }

    // Engine code. A result that is passed by reference is in `storage`.
    Datum decode_into(Word word, const char* heap, Buffer<char>& storage) const;
    Datum decode_into(Word word, Window& window, Buffer<char>& storage) const {
        return is_string() ? decode_string_into(word, window, storage) : decode_fixed(word);
    }

    // For a type that is not a string. Never raises.
    Datum decode_fixed(Word word) const {
        if (storage_ == Storage::float4)
            return Float4GetDatum(static_cast<float4>(std::bit_cast<double>(word)));
        return word;
    }

  private:
    enum class Storage : uint8_t {
        integer,  // anything passed by value but a float4
        float4,   // widened, so that the core has one kind of float
        varlena,  // without its header; if toasted, opaque and whole
        cstring,
        fixed,
    };

    static Word sign_extend(Datum datum, int unused_bits) {
        return static_cast<int64_t>(datum << unused_bits) >> unused_bits;
    }

    Word encode_other(Datum datum, StringInfo heap) const;
    Datum decode_other(Word word, Window& window) const;
    Datum decode_string_into(Word word, Window& window, Buffer<char>& storage) const;

    template <class Allocate, class Copy>
    Datum decode_string(Word word, size_t size, Allocate allocate, Copy copy) const;
    template <class Allocate>
    Datum decode_string(Word word, const char* heap, Allocate allocate) const;

    Storage storage_ = Storage::integer;
    int16 length_ = 0;
    int unused_bits_ = 0;
    bool detoast_ = false;
    bool fetch_ = false;
};

}  // namespace rowmatch
