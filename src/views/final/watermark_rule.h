// How a final view's watermark moves. The rest of the view asks only what is settled for a key, and
// when the clock next settles something.
//
//   a key's watermark = the highest of   what it was
//                                        the floor: now - max_delay, and advance_watermark
//                                        what the rule makes of the rows, or of the views upstream
//
// No watermark goes back, whatever becomes of the options: a key keeps its own under any rule until
// the view's has passed it. Every waiting event and every deadline is at or past its key's
// watermark, so moving one costs only what falls due.
#pragma once

#include "views/final/clock.h"
#include "views/final/event_origins.h"
#include "views/final/stores.h"
#include "views/final/watermark_state.h"

namespace rowmatch::views {

class WatermarkRule {
  public:
    struct Setup {
        const Matview& view;
        const EventLayout& layout;
        const EventOrigins& origins;
        WatermarkState& state;
        TimestampTz now;  // no later than the active snapshot
        bool writes;      // otherwise only the questions may be asked
    };

    // The rule that the view's options and sources call for.
    static WatermarkRule& open(const Setup& setup);
    virtual void close() { stores_.close(); }

    Stores& stores() { return stores_; }

    // Rows below this are settled for the key that `row` starts with. It is valid until the next
    // call for another key.
    Value watermark_of(TupleTableSlot* row);

    // When the clock alone next settles a row or passes a deadline. DT_NOEND if it never does.
    virtual TimestampTz next_deadline();

    // Whether advance() would do so now, and whether it would move any watermark, with no new row.
    virtual bool is_due();
    bool would_move();

    // For a view downstream: no row of the key that is yet to be settled is below the first, and no
    // key's is above the second. They may be ahead of what is stored.
    virtual Value lowest_to_come(const Value* key);
    virtual Value ceiling();

    // For each new event that is not late.
    virtual void count(TupleTableSlot* event) = 0;

    // Moves the watermarks, all of them to at least `requested` unless that is NULL. Hands over the
    // waiting events that this settles, and one with only a key for each deadline that it passes.
    void advance(Value requested, RowReceiver& due);

    // After advance(), which looks only at the keys whose watermarks rise: hands over the others
    // too, if Partitions::reopen has set their deadlines back.
    void hand_over_reopened_keys();

  protected:
    WatermarkRule(const Setup& setup, bool by_key);
    ~WatermarkRule() = default;

    // The least that the view's watermark is to be, whatever rows arrive.
    virtual Value floor();

    // Steps of advance(), once the floor has applied. The first returns what the rows make of the
    // view's watermark. The second calls raise_key.
    virtual Value follow_rows() { return {}; }
    virtual void follow_keys() {}

    // At most once for a key.
    void raise_key(const Value* key, const Mark& old, const Mark& mark);

    // Of the waiting events and the deadlines. NULL if there is none from there on.
    Value first_due_from(Value position);

    const Matview& view_;
    const EventLayout& layout_;
    const KeyType& type_;
    WatermarkState& state_;
    const TimestampTz now_;
    const Clock* clock_;  // null without max_delay
    MemoryContext context_;
    Stores stores_;

  private:
    void hand_over_key(TupleTableSlot* row);

    bool keys_have_marks_;
    RowReceiver* due_ = nullptr;
    TupleTableSlot* key_event_;

    // The latest answer of watermark_of.
    MemoryContext key_context_;
    const Value* key_ = nullptr;
    Value key_watermark_;
};

// False if only its own new rows can move the view's watermarks. It opens no table.
bool can_move_without_rows(const Matview& view, const ViewQuery& view_query);

// The implementations. The second returns null unless the view follows the final views that it
// reads.
WatermarkRule* open_row_rule(const WatermarkRule::Setup& setup);
WatermarkRule* open_chain_rule(const WatermarkRule::Setup& setup);

}  // namespace rowmatch::views
