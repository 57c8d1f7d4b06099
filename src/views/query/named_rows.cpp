#include "views/query/named_rows.h"

#include "views/access/role.h"

extern "C" {
#include "tcop/tcopprot.h"
#include "utils/queryenvironment.h"
}

namespace rowmatch::views {
namespace {

constexpr const char* rows_name = "buffer";
constexpr const char* source_text = "upkeep of a rowmatch materialized view";
constexpr double assumed_rows = 10000;

struct Destination {
    DestReceiver base;
    RowReceiver* receiver;
};

}  // namespace

RangeTblEntry* NamedRows::entry(TupleDesc descriptor) {
    RangeTblEntry* entry = makeNode(RangeTblEntry);
    entry->rtekind = RTE_NAMEDTUPLESTORE;
    entry->enrname = pstrdup(rows_name);
    entry->enrtuples = assumed_rows;
    entry->inFromCl = true;
    entry->eref = makeAlias(rows_name, NIL);
    for (int i = 0; i < descriptor->natts; i++) {
        const FormData_pg_attribute* column = TupleDescAttr(descriptor, i);
        entry->eref->colnames =
            lappend(entry->eref->colnames, makeString(pstrdup(NameStr(column->attname))));
        entry->coltypes = lappend_oid(entry->coltypes, column->atttypid);
        entry->coltypmods = lappend_int(entry->coltypmods, column->atttypmod);
        entry->colcollations = lappend_oid(entry->colcollations, column->attcollation);
    }
    return entry;
}

PlannedStmt* NamedRows::plan(Query* query) {
    PlannedStmt* result = nullptr;
    with_settings([&] {
        set_setting("jit", "off");
        result = pg_plan_query(query, source_text, 0, nullptr);
    });
    return result;
}

NamedRows::NamedRows(TupleDesc descriptor)
    : descriptor_(descriptor), rows_(tuplestore_begin_heap(false, false, work_mem)) {}

void NamedRows::run(PlannedStmt* plan, ScanObserver* observer, RowReceiver& receiver) {
    auto* relation = make_array<EphemeralNamedRelationData>(1);
    relation->md.name = pstrdup(rows_name);
    relation->md.tupdesc = descriptor_;
    relation->md.enrtype = ENR_NAMED_TUPLESTORE;
    relation->reldata = rows_;
    QueryEnvironment* environment = create_queryEnv();
    register_ENR(environment, relation);

    Destination destination{*None_Receiver, &receiver};
    destination.base.receiveSlot = [](TupleTableSlot* row, DestReceiver* self) {
        reinterpret_cast<Destination*>(self)->receiver->receive(row);
        return true;
    };
    QueryDesc* query = CreateQueryDesc(plan, source_text, GetActiveSnapshot(), InvalidSnapshot,
                                       &destination.base, nullptr, environment, 0);
    ExecutorStart(query, 0);
    if (observer != nullptr)
        observe_scan(query->planstate, {observer});
    run_executor_to_end(query);
    ExecutorFinish(query);
    ExecutorEnd(query);
    FreeQueryDesc(query);
}

}  // namespace rowmatch::views
