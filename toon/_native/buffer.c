/* The writer's memory. Short texts never leave the stack. */
#include "writer.h"

#define FIRST_ALLOCATION 65536 /* Most texts fit, and are not moved again. */

void open_writer(Writer *w, char delimiter, Py_ssize_t indent, bool canonical)
{
    w->start = w->at = w->first_block;
    w->end = w->first_block + sizeof w->first_block;
    w->limit = PY_SSIZE_T_MAX / 4;
    w->is_ascii = true;
    w->delimiter = delimiter;
    w->indent = indent;
    w->canonical = canonical;
    w->escapes_separators = !canonical;
    w->verbatim = NULL;
    w->fields = (Fields){0};
    w->ancestors.count = 0;
    open_kinds(&w->kinds, NULL);
}

bool grow(Writer *w, Py_ssize_t more)
{
    Py_ssize_t used = w->at - w->start;
    if (more > w->limit - used) return false;
    size_t capacity = Py_MAX(2 * (size_t)(w->end - w->start), FIRST_ALLOCATION);
    size_t needed = (size_t)(used + more + SLACK);
    if (capacity < needed) capacity = needed + needed / 8;
    bool on_stack = w->start == w->first_block;
    char *grown = PyMem_Realloc(on_stack ? NULL : w->start, capacity);
    if (!grown) {
        PyErr_NoMemory();
        return false;
    }
    if (on_stack) memcpy(grown, w->start, (size_t)used);
    w->start = grown;
    w->at = grown + used;
    w->end = grown + capacity;
    return true;
}

PyObject *text_of(Writer *w)
{
    if (!w->is_ascii) return PyUnicode_DecodeUTF8(w->start, w->at - w->start, NULL);
    return ascii_string(w->start, w->at);
}

void close_writer(Writer *w)
{
    if (w->start != w->first_block) PyMem_Free(w->start);
    free_fields(&w->fields);
    close_kinds(&w->kinds);
}
