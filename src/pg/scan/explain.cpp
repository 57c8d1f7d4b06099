#include "pg/scan/explain.h"

#include <algorithm>

#include "core/syntax/spec_text.h"
#include "pg/boundary.h"

extern "C" {
#include "executor/instrument.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/typcache.h"
}

namespace rowmatch {
namespace {

struct SpecText {
    const char* pattern;
    const char* rows_per_match;
    const char* skip;
    List* variables;
    bool is_window;
};

struct Pipeline {
    const char* name;
    int64_t time;
    int64_t driver_time;
    int processes;
};

SpecText describe_spec(const char* text) {
    return call_engine([&] {
        const PatternSpec spec = parse_spec(text);
        SpecText result{server_string(describe_pattern(spec)),
                        server_string(describe_rows_per_match(spec)),
                        server_string(describe_skip(spec)), NIL, spec.frame.has_value()};
        for (const std::string& variable : spec.variables) {
            char* name = server_string(variable);
            result.variables = call_server([&] { return lappend(result.variables, name); });
        }
        return result;
    });
}

// As for a Sort, only what differs from the default is spelled out.
const char* describe_ordering(const SortGroupClause* key, Oid type) {
    const TypeCacheEntry* defaults = lookup_type_cache(type, TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
    bool reverse = false;
    get_equality_op_for_ordering_op(key->sortop, &reverse);
    const char* direction = key->sortop == defaults->lt_opr ? ""
                            : key->sortop == defaults->gt_opr
                                ? " DESC"
                                : psprintf(" USING %s", get_opname(key->sortop));
    const char* nulls = key->nulls_first == reverse ? "" : reverse ? " NULLS LAST" : " NULLS FIRST";
    return psprintf("%s%s", direction, nulls);
}

char* deparse(Node* expression, Plan* plan, List* ancestors, ExplainState* output) {
    List* context = set_deparse_context_plan(output->deparse_cxt, plan, ancestors);
    return deparse_expression(expression, context,
                              list_length(output->rtable) > 1 || output->verbose, false);
}

void explain_keys(const char* label, PointerList<SortGroupClause> keys, Plan* child,
                  const ScanPlan& plan, List* ancestors, ExplainState* output) {
    List* items = NIL;
    for (const SortGroupClause* key : keys) {
        const int column =
            list_nth_int(plan.child_columns, static_cast<int>(key->tleSortGroupRef) - 1);
        auto* expression = reinterpret_cast<Node*>(
            list_nth_node(TargetEntry, child->targetlist, column - 1)->expr);
        items = lappend(items, psprintf("%s%s", deparse(expression, child, ancestors, output),
                                        describe_ordering(key, exprType(expression))));
    }
    if (items != NIL)
        ExplainPropertyList(label, items, output);
}

double milliseconds(int64_t nanoseconds) {
    return static_cast<double>(std::max<int64_t>(nanoseconds, 0)) / 1e6;
}

int64 kilobytes(int64_t bytes) {
    return (bytes + 1023) / 1024;
}

void start_line(ExplainState* output, int extra_indent) {
    appendStringInfoSpaces(output->str, 2 * (output->indent + extra_indent));
}

// A list of groups, which in text is a heading with an indented line for each.
void open_list(const char* name, ExplainState* output) {
    ExplainOpenGroup(name, name, false, output);
    if (output->format == EXPLAIN_FORMAT_TEXT) {
        start_line(output, 0);
        appendStringInfo(output->str, "%s:\n", name);
    }
}

void explain_variables(const ScanPlan& plan, const Statistics& statistics, ExplainState* output) {
    const PointerList<char> names(describe_spec(plan.spec).variables);
    open_list("Variables", output);
    for (int i = 0; i < names.size(); i++) {
        const int64 tested = statistics.variables[i].tested;
        const int64 passed = statistics.variables[i].passed;
        if (output->format == EXPLAIN_FORMAT_TEXT) {
            start_line(output, 1);
            appendStringInfo(output->str, "%s: tested=" INT64_FORMAT " passed=" INT64_FORMAT "\n",
                             names[i], tested, passed);
            continue;
        }
        ExplainOpenGroup("Variable", nullptr, true, output);
        ExplainPropertyText("Name", names[i], output);
        ExplainPropertyInteger("Rows Tested", nullptr, tested, output);
        ExplainPropertyInteger("Rows Passed", nullptr, passed, output);
        ExplainCloseGroup("Variable", nullptr, true, output);
    }
    ExplainCloseGroup("Variables", "Variables", false, output);
}

void explain_pipeline(const Pipeline& pipeline, ExplainState* output) {
    if (output->format == EXPLAIN_FORMAT_TEXT) {
        start_line(output, 1);
        appendStringInfo(output->str, "%s:", pipeline.name);
        if (output->timing) {
            appendStringInfo(output->str, " time=%.3f ms driver=%.3f ms",
                             milliseconds(pipeline.time), milliseconds(pipeline.driver_time));
        }
        appendStringInfo(output->str, " processes=%d\n", pipeline.processes);
        return;
    }
    ExplainOpenGroup("Pipeline", nullptr, true, output);
    ExplainPropertyText("Name", pipeline.name, output);
    if (output->timing) {
        ExplainPropertyFloat("Time", "ms", milliseconds(pipeline.time), 3, output);
        ExplainPropertyFloat("Driver Time", "ms", milliseconds(pipeline.driver_time), 3, output);
    }
    ExplainPropertyInteger("Processes", nullptr, pipeline.processes, output);
    ExplainCloseGroup("Pipeline", nullptr, true, output);
}

// The server gives shared memory only to a parallel-aware node. The counts of any other are lost if
// a worker runs it, as under a Parallel Append.
struct Uncounted {
    double scans = 0;
    double seconds = 0;
};

Uncounted find_uncounted(const PlanState& node) {
    Uncounted uncounted;
    if (node.plan->parallel_aware || node.worker_instrument == nullptr)
        return uncounted;
    for (int i = 0; i < node.worker_instrument->num_workers; i++) {
        uncounted.scans += node.worker_instrument->instrument[i].nloops;
        uncounted.seconds += node.worker_instrument->instrument[i].total;
    }
    return uncounted;
}

// The server has timed the node as a whole, in all processes. Matching is what the rest leaves.
void explain_pipelines(const CustomScanState* node, const ScanPlan& plan,
                       const Statistics& statistics, ExplainState* output) {
    const ScanStats& scan = statistics.scan;
    const auto total = static_cast<int64_t>(
        (node->ss.ps.instrument->total - find_uncounted(node->ss.ps).seconds) * 1e9);
    open_list("Pipelines", output);
    if (plan.hashed) {
        explain_pipeline(
            {"Read and Partition", scan.partition_time,
             scan.partition_time - scan.partition_operator_time, statistics.partition_processes},
            output);
    }
    explain_pipeline({plan.hashed ? "Order, Match and Emit" : "Read, Match and Emit",
                      total - scan.partition_time, scan.feed_time - scan.feed_operator_time,
                      statistics.match_processes},
                     output);
    ExplainCloseGroup("Pipelines", "Pipelines", false, output);

    ExplainPropertyInteger("Widest", nullptr,
                           std::max(statistics.partition_processes, statistics.match_processes),
                           output);
    if (output->timing)
        ExplainPropertyFloat("Worker CPU", "ms", milliseconds(statistics.worker_cpu), 3, output);
}

}  // namespace

void explain_plan(CustomScanState* node, const ScanPlan& plan, List* ancestors,
                  ExplainState* output) {
    Plan* child = static_cast<PlanState*>(linitial(node->custom_ps))->plan;
    List* child_ancestors = lcons(node->ss.ps.plan, list_copy(ancestors));
    explain_keys("Partition By", plan.partition_keys, child, plan, child_ancestors, output);
    explain_keys("Order By", plan.order_keys, child, plan, child_ancestors, output);

    const SpecText spec = describe_spec(plan.spec);
    ExplainPropertyText("Pattern", spec.pattern, output);
    if (plan.within != nullptr)
        ExplainPropertyText("Within", deparse(plan.within, node->ss.ps.plan, ancestors, output),
                            output);
    ExplainPropertyText(spec.is_window ? "Frame" : "Rows Per Match", spec.rows_per_match, output);
    ExplainPropertyText("After Match Skip", spec.skip, output);
    ExplainPropertyText("Input Strategy", plan.hashed ? "hash" : "ordered", output);
}

void explain_statistics(CustomScanState* node, const ScanPlan& plan, const Statistics& statistics,
                        ExplainState* output) {
    if (const double scans = find_uncounted(node->ss.ps).scans; scans > 0) {
        ExplainPropertyFloat("Uncounted Worker Scans", nullptr, scans, 0, output);
        if (scans == node->ss.ps.instrument->nloops)
            return;
    }
    const ScanStats& scan = statistics.scan;
    ExplainPropertyInteger("Input Rows", nullptr, scan.rows, output);
    ExplainPropertyInteger("Partitions", nullptr, scan.partitions, output);
    ExplainPropertyInteger("Matches", nullptr, scan.matches, output);
    ExplainPropertyInteger("Skip Degradations", nullptr, scan.degradations, output);
    explain_variables(plan, statistics, output);
    if (output->verbose || output->format != EXPLAIN_FORMAT_TEXT) {
        ExplainPropertyInteger("Steps", nullptr, scan.steps, output);
        ExplainPropertyInteger("Uncompiled Tests", nullptr, scan.fallbacks, output);
        ExplainPropertyInteger("Rows Read by Page", nullptr, scan.page_rows, output);
        ExplainPropertyInteger("One-Pass Matches", nullptr, scan.one_pass_matches, output);
        ExplainPropertyInteger("Partition Cuts", nullptr, scan.shares, output);
        ExplainPropertyInteger("Sorts", nullptr, scan.sorts, output);
        ExplainPropertyInteger("Runs", nullptr, scan.runs, output);
    }
    ExplainPropertyInteger("Peak Memory", "kB", kilobytes(scan.input_memory + scan.match_memory),
                           output);
    ExplainPropertyInteger("Disk", "kB", kilobytes(scan.disk), output);
    explain_pipelines(node, plan, statistics, output);
}

}  // namespace rowmatch
