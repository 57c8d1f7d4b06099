#include "views/commands/arguments.h"

extern "C" {
#include "parser/scansup.h"
#include "utils/array.h"
}

namespace rowmatch::views {

List* names_in(Datum array, const char* argument) {
    if (array_contains_nulls(DatumGetArrayTypeP(array)))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("argument \"%s\" must not contain nulls", argument));
    Datum* elements = nullptr;
    int count = 0;
    deconstruct_array(DatumGetArrayTypeP(array), NAMEOID, NAMEDATALEN, false, TYPALIGN_CHAR,
                      &elements, nullptr, &count);
    List* names = NIL;
    for (int i = 0; i < count; i++)
        names = lappend(names, NameStr(*DatumGetName(elements[i])));
    return names;
}

const char* as_keyword(const char* text) {
    while (scanner_isspace(*text))
        text++;
    int length = static_cast<int>(strlen(text));
    while (length > 0 && scanner_isspace(text[length - 1]))
        length--;
    return downcase_identifier(text, length, false, false);
}

int choose(const char* name, const char* text, std::initializer_list<const char*> accepted) {
    StringInfoData list;
    initStringInfo(&list);
    int number = 0;
    for (const char* keyword : accepted) {
        if (strcmp(as_keyword(text), keyword) == 0)
            return number;
        const bool is_last = ++number == static_cast<int>(accepted.size());
        appendStringInfo(&list, "%s\"%s\"", number == 1 ? "" : is_last ? " or " : ", ", keyword);
    }
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("invalid value for argument \"%s\": \"%s\"", name, text),
            errhint("Use %s.", list.data));
}

}  // namespace rowmatch::views
