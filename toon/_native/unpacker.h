/* What the reader needs for packed and dense text. toon/_packing defines the rules. */
#ifndef TOON_UNPACKER_H
#define TOON_UNPACKER_H

#include "reader.h"

/* Lines, marks and JSON may each nest this deep. Together they then stay under MAX_DEPTH, so
 * none needs to know the level of another. Deeper text is left to Python. */
#define PART_DEPTH 64

/* A Mark. The columns of its shape follow it in the same array. */
struct Column {
    PyObject *key;
    PyObject *fallback; /* The default, or NULL. */
    PyObject *shared;   /* The shared fields that belong to none of its columns, or NULL. */
    char shape;         /* The bracket that opens its columns, with ':' for "[:"; or 0. */
    bool is_json, optional, is_rest;
    Py_ssize_t inside; /* The columns that follow and belong to it, at any depth. */
    Py_ssize_t cells;  /* In one row of its columns. */
};

#define FOR_COLUMNS(column, parent) \
    for (Column *column = (parent) + 1; column <= (parent) + (parent)->inside; \
         column += 1 + column->inside)

/* read_json.c */
PyObject *take_json(Reader *r, Span *text, int level);
PyObject *read_json(Reader *r, Span text);
PyObject *read_json_cell(Reader *r, Span token);

/* read_marks.c */
PyObject *without_escapes(Reader *r, Span key);

/* read_names.c */
PyObject *copy_value(Reader *r, PyObject *value, PyObject *record, int level);

static inline Py_UCS4 first_of(PyObject *string)
{
    return PyUnicode_GET_LENGTH(string) ? PyUnicode_READ_CHAR(string, 0) : 0;
}

/* Take over a value, or the failure to make one, in the place that next_member has just left. */
static inline bool replace_member(PyObject *of, Py_ssize_t at, PyObject *key, PyObject *value)
{
    if (PyList_CheckExact(of)) return value && PyList_SetItem(of, at - 1, value) == 0;
    bool ok = value && PyDict_SetItem(of, key, value) == 0;
    Py_XDECREF(value);
    return ok;
}

#endif
