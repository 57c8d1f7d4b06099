// A step's output rows are keyed by the key of their input: a match's RowKey, or a group's hash and
// a count among the groups that share it. So to bring some keys up to date, a step reads the input
// rows that have them, runs its query on those alone, and compares the result with the output rows
// that have them. A changed group thus costs all of its matches, whatever its aggregates are.
#include "views/updates/later_steps.h"

#include "views/access/trees.h"
#include "views/output/difference.h"
#include "views/query/steps.h"
#include "views/updates/affected_keys.h"
#include "views/updates/key_set.h"

extern "C" {
#include "common/hashfn.h"
}

namespace rowmatch::views {
namespace {

const Step& step_at(const ViewQuery& view_query, int number) {
    return *static_cast<Step*>(list_nth(view_query.steps, number - 1));
}

// Calls `visit` with each Link to the step's input, and its Lookup.
template <class Visit>
void for_each_link(const ViewQuery& view_query, int number, Visit visit) {
    for (const Lookup* lookup : each<Lookup>(view_query.lookups)) {
        for (const Link* link : each<Link>(lookup->step == number ? lookup->links : NIL)) {
            if (link->source == Link::step_input)
                visit(*lookup, *link);
        }
    }
}

// Its indexes are on the RowKey, on the hash of a group, and on each column that a lookup joins.
SideTable input_table(const ViewQuery& view_query, int number) {
    const Step& step = step_at(view_query, number);
    SideTable table{step.input_table(), step.input_columns()};
    const auto name_of = [&](int column) {
        return list_nth_node(ColumnDef, table.columns, column)->colname;
    };
    List* key = list_make2(name_of(step.input_width), name_of(step.input_width + 1));
    table.indexes = list_make1(make<SideIndex>(SideIndex{"key", key, true}));

    List* columns = step.kind == Step::Kind::group ? list_make1_int(step.input_width - 1) : NIL;
    for_each_link(view_query, number, [&](const Lookup&, const Link& link) {
        Node* value = strip_implicit_coercions(static_cast<Node*>(linitial(link.values)));
        if (IsA(value, Var))
            columns = list_append_unique_int(columns, castNode(Var, value)->varattno - 1);
    });
    for (int i = 0; i < list_length(columns); i++) {
        // An index outlives a new query that keeps its column, so its name follows from that.
        char* name = name_of(list_nth_int(columns, i));
        const SideIndex index{psprintf("by_%x", hash_bytes(reinterpret_cast<unsigned char*>(name),
                                                           static_cast<int>(strlen(name)))),
                              list_make1(name)};
        table.indexes = lappend(table.indexes, make<SideIndex>(index));
    }
    return table;
}

RowKey group_key(int64 hash, uint64 count = 0) {
    return RowKey::from(hash, 0, count);
}

// Gives the rows of a step's query their keys, and sorts them by those.
class StepResult final : public RowReceiver, public RowStream {
  public:
    StepResult(const Step& step, TupleDesc descriptor)
        : step_(step),
          sorter_(descriptor),
          row_(MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual)) {}
    void close() { sorter_.close(); }

    void compute(RowBuffer& input) {
        execute(plan_query(step_.over_buffer(static_cast<double>(input.count()))), *this,
                {.buffer = &input});
    }

    TupleTableSlot* next() override {
        TupleTableSlot* sorted = sorter_.next();
        if (sorted == nullptr || step_.kind == Step::Kind::join)
            return sorted;
        const int64 hash = RowKey::of(sorted).partition;
        key_ = group_key(hash, has_key_ && hash == key_.partition ? key_.low_half() + 1 : 0);
        has_key_ = true;
        copy_columns(sorted, blank(row_), width());
        key_.store(row_);
        return row_;
    }

  private:
    int width() const { return row_->tts_tupleDescriptor->natts - row_key_columns; }

    void receive(TupleTableSlot* row) override {
        copy_columns(row, blank(row_), width());
        const RowKey key = group_key(int8_in(row, width()));
        if (step_.kind == Step::Kind::group)
            key.store(row_);
        else
            copy_columns(row, row_, row_key_columns, width(), width());
        sorter_.receive(row_);
    }

    const Step& step_;
    RowKeySorter sorter_;
    TupleTableSlot* row_;
    RowKey key_{};
    bool has_key_ = false;
};

// A query for all the described columns of a side table.
Query* select_all(SideRelation& table, List** values) {
    Query* query = select_from_table(RelationGetRelid(table.relation()), false);
    for (int i = 0; i < table.descriptor()->natts; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(table.descriptor(), i);
        append_output(query, as_node(makeVar(1, table.stored_number(i), column->atttypid, -1,
                                             column->attcollation, 0)));
    }
    *values = substitute_outputs(*values, query);
    return query;
}

bool must_run_whole(const ViewQuery& view_query, int number, Invalidations& invalid) {
    bool is_whole = invalid.covers_everything();
    for (const Lookup* lookup : each<Lookup>(view_query.lookups))
        is_whole |= lookup->step == number && lookup->links == NIL &&
                    invalid.changed_keys(lookup->source) != nullptr;
    return is_whole;
}

}  // namespace

// Receives rows of a step's input, and keeps their keys.
class LaterSteps::ChangedKeys final : public RowReceiver {
  public:
    ChangedKeys(const ViewQuery& view_query, int number)
        : view_query_(view_query),
          number_(number),
          step_(step_at(view_query, number)),
          description_(input_table(view_query, number)) {}

    const SideTable& description() const { return description_; }

    void receive(TupleTableSlot* row) override {
        changed_.add(step_.kind == Step::Kind::join
                         ? RowKey::of(row)
                         : group_key(int8_in(row, step_.input_width - 1)));
    }

    void run_step(RefreshContext& refresh, Invalidations& invalid) {
        SideRelation table(refresh.view, description_, AccessShareLock);
        RowBuffer input(table.descriptor());
        StepResult result(step_, refresh.row_descriptor);
        if (must_run_whole(view_query_, number_, invalid)) {
            table.for_each([&](TupleTableSlot* row) { input.receive(row); });
            result.compute(input);
            replace_contents(refresh, result, [](const RowKey&) { return false; });
        } else {
            add_joined_rows(table, invalid);
            RowBuffer keys(descriptor_of(add_row_key_columns(NIL)));
            read_input(table, keys, input);
            if (keys.count() > 0) {
                result.compute(input);
                write_difference(refresh, keys, result);
            }
            keys.close();
        }
        result.close();
        input.close();
        table.close();
        changed_.close();
    }

  private:
    void add_joined_rows(SideRelation& table, Invalidations& invalid) {
        for_each_link(view_query_, number_, [&](const Lookup& lookup, const Link& link) {
            if (RowBuffer* keys = invalid.changed_keys(lookup.source)) {
                List* values = link.values;
                Query* query = select_all(table, &values);
                run_for_joined_rows(query, lookup, values, *keys, *this);
            }
        });
    }

    // Gives each key once and in order, and the rows that have it.
    void read_input(SideRelation& table, RowBuffer& keys, RowBuffer& input) {
        const bool by_group = step_.kind == Step::Kind::group;
        IndexCursor cursor(table, table.index(by_group ? 1 : 0));
        ScanKeyData wanted[row_key_columns];
        ScanKeyInit(&wanted[0], 1, BTEqualStrategyNumber, F_INT8EQ, 0);
        ScanKeyInit(&wanted[1], 2, BTEqualStrategyNumber, F_UUID_EQ, 0);
        RowKey key{};
        while (TupleTableSlot* next = changed_.next()) {
            if (keys.count() > 0 && RowKey::of(next).compare(key) == 0)
                continue;
            key = RowKey::of(next);
            keys.receive(next);
            wanted[0].sk_argument = Int64GetDatum(key.partition);
            wanted[1].sk_argument = UUIDPGetDatum(&key.match);
            cursor.seek(wanted, by_group ? 1 : row_key_columns);
            while (TupleTableSlot* row = cursor.next())
                input.receive(row);
        }
        cursor.close();
    }

    void write_difference(RefreshContext& refresh, RowBuffer& keys, StepResult& result) const {
        ViewWriter writer(refresh);
        ViewReader reader(refresh.view, refresh.destination);
        TupleTableSlot* row = result.next();
        // False if there neither was nor is a row with that key.
        const auto write = [&](const RowKey& key) {
            TupleTableSlot* old_row = reader.find(key);
            if (row == nullptr || RowKey::of(row).compare(key) != 0) {
                if (old_row != nullptr)
                    writer.remove(old_row);
                return old_row != nullptr;
            }
            if (old_row != nullptr)
                writer.update_if_different(old_row, row);
            else
                writer.insert(row);
            row = result.next();
            return true;
        };
        keys.for_each([&](TupleTableSlot* changed) {
            RowKey key = RowKey::of(changed);
            while (write(key) && step_.kind == Step::Kind::group)
                key = group_key(key.partition, key.low_half() + 1);
        });
        if (row != nullptr)
            ereport(ERROR, errcode(ERRCODE_CARDINALITY_VIOLATION),
                    errmsg("a join in materialized view \"%s\" found more than one row for a "
                           "unique key",
                           refresh.view.name()));
        reader.close();
        writer.write();
    }

    const ViewQuery& view_query_;
    int number_;
    const Step& step_;
    SideTable description_;
    SortedKeys changed_;
};

List* step_tables(const ViewQuery& view_query) {
    List* tables = NIL;
    for (int number = 1; number <= list_length(view_query.steps); number++)
        tables = lappend(tables, make<SideTable>(input_table(view_query, number)));
    return tables;
}

LaterSteps::LaterSteps(RefreshContext& refresh) : refresh_(refresh) {
    write_to_step(1);
}

// Past the last step comes the view.
void LaterSteps::write_to_step(int number) {
    if (number > list_length(refresh_.view_query.steps)) {
        changed_ = nullptr;
        refresh_.write_to({});
        return;
    }
    changed_ = make<ChangedKeys>(refresh_.view_query, number);
    refresh_.write_to({&changed_->description(), changed_});
}

void LaterSteps::run(Invalidations& invalid) {
    for (int number = 1; changed_ != nullptr; number++) {
        ChangedKeys* changed = changed_;
        write_to_step(number + 1);
        changed->run_step(refresh_, invalid);
    }
}

void run_later_steps(const ViewQuery& view_query, RowBuffer& rows, RowReceiver& receiver) {
    RowBuffer* input = &rows;
    for (int number = 1; number <= list_length(view_query.steps); number++) {
        RowBuffer* output =
            number < list_length(view_query.steps)
                ? make<RowBuffer>(descriptor_of(step_at(view_query, number + 1).input_columns()))
                : nullptr;
        execute(plan_query(
                    step_at(view_query, number).over_buffer(static_cast<double>(input->count()))),
                output != nullptr ? *output : receiver, {.buffer = input});
        if (input != &rows)
            input->close();
        input = output;
    }
    if (view_query.steps == NIL)
        rows.for_each([&](TupleTableSlot* row) { receiver.receive(row); });
}

}  // namespace rowmatch::views
