#include "views/query/executor.h"

#include "views/access/role.h"

extern "C" {
#include "rewrite/rewriteHandler.h"
#include "tcop/tcopprot.h"
#include "utils/queryenvironment.h"
}

namespace rowmatch::views {
namespace {

constexpr const char* source_text = "refresh of a rowmatch materialized view";
constexpr const char* buffer_name = "buffer";
constexpr double assumed_buffer_rows = 10000;

struct Destination {
    DestReceiver base;
    RowReceiver* receiver;
};

QueryEnvironment* environment_with(RowBuffer& buffer) {
    auto* relation = make_array<EphemeralNamedRelationData>(1);
    relation->md.name = pstrdup(buffer_name);
    relation->md.tupdesc = buffer.descriptor();
    relation->md.enrtype = ENR_NAMED_TUPLESTORE;
    relation->reldata = buffer.store();
    QueryEnvironment* environment = create_queryEnv();
    register_ENR(environment, relation);
    return environment;
}

}  // namespace

Query* rewrite(Query* query) {
    query->canSetTag = true;  // it may have been a subquery
    AcquireRewriteLocks(query, true, false);
    return linitial_node(Query, QueryRewrite(query));
}

// Without CURSOR_OPT_PARALLEL_OK: an observed scan cannot be parallel.
PlannedStmt* plan_query(Query* query, ParamListInfo constants) {
    return pg_plan_query(rewrite(query), source_text, 0, constants);
}

RangeTblEntry* buffer_entry(TupleDesc descriptor) {
    RangeTblEntry* entry = makeNode(RangeTblEntry);
    entry->rtekind = RTE_NAMEDTUPLESTORE;
    entry->enrname = pstrdup(buffer_name);
    entry->enrtuples = assumed_buffer_rows;
    entry->inFromCl = true;
    entry->eref = makeAlias(buffer_name, NIL);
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

PlannedStmt* plan_over_buffer(Query* query) {
    PlannedStmt* result = nullptr;
    with_settings([&] {
        set_setting("jit", "off");
        result = plan_query(query);
    });
    return result;
}

int64 execute(PlannedStmt* plan, RowReceiver& receiver, const Execution& execution) {
    Destination destination{*None_Receiver, &receiver};
    destination.base.receiveSlot = [](TupleTableSlot* row, DestReceiver* self) {
        reinterpret_cast<Destination*>(self)->receiver->receive(row);
        return true;
    };
    QueryDesc* query = CreateQueryDesc(
        plan, source_text, GetActiveSnapshot(), InvalidSnapshot, &destination.base,
        execution.parameters, execution.buffer ? environment_with(*execution.buffer) : nullptr, 0);
    ExecutorStart(query, 0);
    if (execution.observation != nullptr)
        observe_scan(query->planstate, *execution.observation);
    run_executor_to_end(query);
    ExecutorFinish(query);
    const int64 degradations = count_degradations(query->planstate);
    ExecutorEnd(query);
    FreeQueryDesc(query);
    return degradations;
}

}  // namespace rowmatch::views
