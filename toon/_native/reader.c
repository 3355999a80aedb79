/* The reader's memory, and its lines as lines.py prepares them. */
#include "reader.h"
#include <stddef.h>

bool open_reader(Reader *r, PyObject *text, Py_ssize_t indent)
{
    memset(r, 0, offsetof(Reader, cache));
    if (!PyUnicode_CheckExact(text) || !utf8_of(text, &r->rest)) return false;
    r->indent = indent;
    r->is_ascii = PyUnicode_IS_COMPACT_ASCII(text);
    r->max_depth = MAX_DEPTH;
    Py_ssize_t size = r->rest.end - r->rest.at; /* A short text would not repay the cache. */
    r->cache_size = size < 512 ? 0 : size < 16384 ? MOST_CACHED / 8 : MOST_CACHED;
    memset(r->cache, 0, r->cache_size * sizeof *r->cache);
    return true;
}

/* Take the three arguments max_expansion, parse_float and parse_int. */
bool set_options(Reader *r, PyObject *const *options)
{
    r->parse_float = or_null(options[1]);
    r->parse_int = or_null(options[2]);
    r->values_left = INT64_MAX;
    if (options[0] == Py_None) return true;
    int overflow;
    if (!PyLong_CheckExact(options[0])) return false;
    int64_t per_byte = PyLong_AsLongLongAndOverflow(options[0], &overflow);
    double allowed = (double)per_byte * (double)(r->rest.end - r->rest.at);
    if (per_byte < 0) return false;
    if (allowed < 1e15) r->values_left = Py_MAX(FREE_VALUES, (int64_t)allowed); /* It is exact. */
    return true;
}

void close_reader(Reader *r)
{
    for (size_t i = 0; i < r->cache_size; i++) Py_XDECREF(r->cache[i]);
    drop_to(r, 0);
    PyMem_Free(r->stack);
    free_fields(&r->fields);
    if (!r->unpacks) return;
    Py_XDECREF(r->definitions);
    Py_XDECREF(r->shared);
    clear_columns(r);
    PyMem_Free(r->columns.at);
    PyMem_Free(r->joined.at);
}

static Py_ssize_t depth_of(Reader *r, Py_ssize_t spaces)
{
    if (!spaces) return 0;
    if (!r->indent) r->indent = spaces;
    if (r->indent == 2) return spaces % 2 ? INVALID : spaces / 2; /* It spares a division. */
    return spaces % r->indent ? INVALID : spaces / r->indent;
}

void next_line(Reader *r)
{
    r->line.follows_blank = false;
    while (!is_empty(r->rest)) {
        const char *start = r->rest.at, *at = skip_spaces(start, r->rest.end);
        const char *end = at < r->rest.end ? memchr(at, '\n', (size_t)(r->rest.end - at)) : NULL;
        r->rest.at = end ? end + 1 : r->rest.end;
        if (!end) end = r->rest.end;
        if (end > at && end[-1] == '\r') end--;
        if (at == end) {
            r->line.follows_blank = true;
            continue;
        }
        while (end[-1] == ' ') end--;
        if (*at != '#') {
            r->line.text = (Span){at, end};
            r->line.depth = *at == '\t' ? INVALID : depth_of(r, at - start);
            return;
        }
        r->has_met_sign |= span_is((Span){start, end}, "#packed");
    }
    r->line.text = r->rest;
    r->line.depth = END;
}

void first_line(Reader *r)
{
    if (starts_with_bom(r->rest)) r->rest.at += 3;
    next_line(r);
}

void drop_to(Reader *r, Py_ssize_t stacked)
{
    while (r->stacked > stacked) Py_DECREF(r->stack[--r->stacked]);
}

bool grow_stack(Reader *r)
{
    Py_ssize_t capacity = r->capacity * 2 + 32;
    PyObject **grown = PyMem_Realloc(r->stack, (size_t)capacity * sizeof *grown);
    if (!grown) {
        PyErr_NoMemory();
        return false;
    }
    r->stack = grown;
    r->capacity = capacity;
    return true;
}

PyObject *pop_list(Reader *r, Py_ssize_t count)
{
    PyObject *list = PyList_New(count);
    if (!list) return NULL;
    r->stacked -= count;
    for (Py_ssize_t i = 0; i < count; i++) PyList_SET_ITEM(list, i, r->stack[r->stacked + i]);
    return list;
}
