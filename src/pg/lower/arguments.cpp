// A constant or a parameter is copied to wherever its $n stands, so an untyped one takes the type
// that the place calls for, as if it had been written there. An argument that is volatile, reads a
// column or holds a subquery is evaluated in one place:
//
//   SELECT q.* FROM (SELECT random() AS "$1") _arguments, LATERAL (the user's SELECT) q
//
// The planner flattens that again, unless it would run a volatile function more than once.
#include "pg/lower/arguments.h"

#include "pg/lower/nodes.h"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"
}

namespace rowmatch {

struct Arguments {
    List* values;  // a Var stands for a column of _arguments
    ParseState* caller;
    bool describing;
};

namespace {

bool is_untyped_parameter(Node* node) {
    return IsA(node, Param) && castNode(Param, node)->paramkind == PARAM_EXTERN &&
           exprType(node) == UNKNOWNOID;
}

Node* make_untyped_parameter(const ParamRef* reference) {
    Param* parameter = makeNode(Param);
    parameter->paramkind = PARAM_EXTERN;
    parameter->paramid = reference->number;
    parameter->paramtype = UNKNOWNOID;
    parameter->paramtypmod = -1;
    parameter->location = reference->location;
    return as_node(parameter);
}

// An earlier use may have given the caller's parameter a type by now.
Node* refer_to_parameter(ParseState* caller, Node* parameter) {
    if (caller == nullptr || caller->p_coerce_param_hook == nullptr)
        return parameter;
    ParamRef* reference = makeNode(ParamRef);
    reference->number = castNode(Param, parameter)->paramid;
    reference->location = -1;
    return caller->p_paramref_hook(caller, reference);
}

Node* resolve_parameter(ParseState* pstate, ParamRef* reference) {
    const Arguments& arguments = *analysis_of(pstate).arguments;
    const int count = list_length(arguments.values);
    if (reference->number > count && arguments.describing)
        return make_untyped_parameter(reference);
    if (reference->number < 1 || reference->number > count)
        ereport(
            ERROR, errcode(ERRCODE_UNDEFINED_PARAMETER),
            errmsg("there is no parameter $%d", reference->number),
            errhint("Pass the values of $1, $2, ... as further arguments after the query text."),
            parser_errposition(pstate, reference->location));

    Node* value = copyObject(static_cast<Node*>(list_nth(arguments.values, reference->number - 1)));
    if (is_untyped_parameter(value))
        value = refer_to_parameter(arguments.caller, value);
    if (IsA(value, Const)) {
        castNode(Const, value)->location = reference->location;
    } else if (IsA(value, Param)) {
        castNode(Param, value)->location = reference->location;
    } else if (IsA(value, Var)) {
        castNode(Var, value)->location = reference->location;
        for (ParseState* up = pstate->parentParseState; up != nullptr; up = up->parentParseState)
            castNode(Var, value)->varlevelsup++;
    } else {
        value = without_locations(value);
    }
    return value;
}

Node* coerce_parameter(ParseState* pstate, Param* parameter, Oid type, int32 typmod, int location) {
    const Arguments& arguments = *analysis_of(pstate).arguments;
    if (!is_untyped_parameter(as_node(parameter)))
        return nullptr;
    if (arguments.describing) {
        parameter->paramtype = type;
        parameter->paramcollid = get_typcollation(type);
        return as_node(parameter);
    }
    ParseState* caller = arguments.caller;
    if (caller == nullptr || caller->p_coerce_param_hook == nullptr)
        return nullptr;
    return caller->p_coerce_param_hook(caller, parameter, type, typmod, location);
}

}  // namespace

Arguments* bind_arguments(ParseState* top, const QueryCall& call) {
    auto* arguments = static_cast<Arguments*>(palloc(sizeof(Arguments)));
    *arguments = {NIL, call.caller, call.describing};

    List* evaluated = NIL;
    ListCell* cell;
    foreach (cell, call.arguments) {
        auto* value = static_cast<Node*>(lfirst(cell));
        if (needs_range_table(value) || contain_volatile_functions(value)) {
            value = without_locations(value);
            IncrementVarSublevelsUp(value, 2, 0);
            TargetEntry* target =
                makeTargetEntry(as_expr(value), static_cast<AttrNumber>(list_length(evaluated) + 1),
                                psprintf("$%d", foreach_current_index(cell) + 1), false);
            evaluated = lappend(evaluated, target);
            value = as_node(makeVarFromTargetEntry(1, target));
        }
        arguments->values = lappend(arguments->values, value);
    }
    if (evaluated != NIL)
        add_subquery(top, make_select(make_parsestate(top), evaluated), "_arguments");

    top->p_paramref_hook = resolve_parameter;
    top->p_coerce_param_hook = coerce_parameter;
    return arguments;
}

bool needs_range_table(Node* node, void* context) {
    return node != nullptr && (IsA(node, Var) || IsA(node, SubLink) ||
                               expression_tree_walker(node, needs_range_table, context));
}

Node* without_locations(Node* node) {
    return static_cast<Node*>(stringToNode(nodeToString(node)));
}

}  // namespace rowmatch
