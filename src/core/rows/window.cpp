#include "core/rows/window.h"

#include <algorithm>

namespace rowmatch {

Window::Window(const RowFormat& format, RowSource& source, Pager& pager, ScanStats& stats)
    : format_(format), source_(source), pager_(pager), stats_(stats), heap_(pager) {
    for (int i = 0; i < format.columns(); i++)
        columns_.push_back(std::make_unique<Column>(pager));
    for (const int column : format.string_columns())
        columns_[column]->is_string = true;
}

bool Window::next_partition() {
    for (const auto& column : columns_) {
        column->words.reset();
        column->nulls.clear();
    }
    if (heap_size_ > 0) {
        heap_.reset();
        heap_size_ = 0;
        heap_marks_.clear();
    }
    size_ = 0;
    complete_ = !source_.next_partition();
    share_ = source_.share();
    stats_.partitions += static_cast<int>(!complete_ && share_.is_first);
    partition_number_++;
    return !complete_;
}

void Window::discard_before(int64_t row) {
    for (const auto& column : columns_) {
        column->words.discard_before(row);
        column->nulls.discard_before(row);
    }
    for (; !heap_marks_.empty() && heap_marks_.front().row <= row; heap_marks_.pop_front())
        heap_.discard_before(heap_marks_.front().offset);
}

bool Window::load_through(int64_t row) {
    while (row >= size_ && !complete_) {
        const Stopwatch whole(stats_, stats_.feed_time);
        size_t count = 0;
        {
            const Stopwatch operators(stats_, stats_.feed_operator_time);
            count = source_.read(incoming_);
        }
        complete_ = count == 0 || source_.is_at_end();
        if (count > 0)
            append({incoming_.data(), count});
    }
    return row < size_;
}

void Window::append(std::span<const RowRef> rows) {
    const uint64_t heap_before = heap_size_;
    Word any_null = 0;
    for (int i = 0; i < format_.null_words(); i++) {
        for (const RowRef& row : rows)
            any_null |= row.words[i];
    }
    for (int column = 0; column < format_.columns(); column++) {
        append_column(column, rows);
        for (size_t i = 0; any_null != 0 && i < rows.size(); i++) {
            const int64_t row = size_ + static_cast<int64_t>(i);
            if (RowFormat::is_null(rows[i], column))
                columns_[column]->nulls.add(row, row);
        }
    }
    share_ = source_.share();
    stats_.rows += std::clamp<int64_t>(share_.rows - size_, 0, std::ssize(rows));
    size_ += std::ssize(rows);
    if (heap_size_ / page_size != heap_before / page_size)
        heap_marks_.push_back({size_, heap_size_});
    pager_.poll();
}

void Window::append_column(int index, std::span<const RowRef> rows) {
    Column& column = *columns_[index];
    const int offset = format_.null_words() + index;
    for (size_t done = 0, count = 0; done < rows.size(); done += count) {
        count = std::min<size_t>(rows.size() - done, PagedArray<Word>::contiguous(size_ + done));
        Word* target = &column.words.writable(size_ + done);
        for (size_t i = 0; i < count; i++)
            target[i] = rows[done + i].words[offset];
        for (size_t i = 0; column.is_string && i < count; i++) {
            if (!is_inline(target[i]))
                target[i] = store_string(target[i], rows[done + i].heap);
        }
    }
}

Word Window::store_string(Word word, const char* heap) {
    const std::string_view entry = heap_entry(word, heap);
    heap_.write(heap_size_, entry.size(), entry.data());
    return make_heap_word(std::exchange(heap_size_, heap_size_ + entry.size()), word);
}

size_t Window::string_size(Word word) {
    if (is_inline(word))
        return inline_size(word);
    uint32_t size = 0;
    heap_.read(heap_offset(word), sizeof size, reinterpret_cast<char*>(&size));
    return size;
}

void Window::copy_string(Word word, char* target) {
    if (is_inline(word))
        copy_inline(word, target);
    else
        heap_.read(heap_offset(word) + sizeof(uint32_t), string_size(word), target);
}

}  // namespace rowmatch
