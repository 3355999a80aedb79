/* Tables. One is written on the chance that every record fits, and taken back if one does not. */
#include "writer.h"

bool write_count(Writer *w, Py_ssize_t count, bool keyed)
{
    if (!put_char(w, '[')) return false;
    char *at = write_digits(w->at, (uint64_t)count);
    if (keyed) *at++ = ':';
    if (w->delimiter != ',') *at++ = w->delimiter;
    *at++ = ']';
    w->at = at;
    return true;
}

/* Step through the members of an array, or the values of an object. */
static inline bool next_record(PyObject *records, Py_ssize_t *at, PyObject **key, PyObject **record)
{
    if (PyDict_CheckExact(records)) return PyDict_Next(records, at, key, record);
    return next_item(records, at, record);
}

/* Add the fields of `record`, if `other` is like it. Walking both at once bounds the cost of
 * a false start by the smaller, which keeps nested false starts from adding up. */
static Outcome table_fields(Writer *w, PyObject *name, PyObject *record, PyObject *other)
{
    if (!PyDict_CheckExact(record) || !PyDict_CheckExact(other)) return NO_TABLE;
    if (!PyDict_GET_SIZE(record) || PyDict_GET_SIZE(record) != PyDict_GET_SIZE(other))
        return NO_TABLE;
    Py_ssize_t group = w->fields.count, at = 0;
    PyObject *held, *key, *value;
    if (!add_field(&w->fields, name) || !(held = enter(&w->ancestors, record))) return DECLINED;
    PyObject *held_other = hold(other);
    Outcome outcome = held_other ? WRITTEN : DECLINED;
    while (outcome == WRITTEN && PyDict_Next(held, &at, &key, &value)) {
        w->fields.at[group].width++;
        if (!PyUnicode_CheckExact(key)) {
            outcome = DECLINED;
        } else if (PyDict_CheckExact(value)) {
            Py_INCREF(key); /* A lookup may run the __eq__ of a key that is no string. */
            Py_INCREF(value);
            PyObject *twin = PyDict_GetItemWithError(held_other, key);
            outcome = twin ? table_fields(w, key, value, twin) : NO_TABLE;
            Py_DECREF(value);
            Py_DECREF(key);
        } else {
            outcome = is_array(value) ? NO_TABLE : add_field(&w->fields, key) ? WRITTEN : DECLINED;
        }
    }
    Py_XDECREF(held_other);
    leave(&w->ancestors, held);
    return outcome == NO_TABLE && PyErr_Occurred() ? DECLINED : outcome;
}

/* Write a group's braces, and move `cursor` past its fields. */
static bool write_fields(Writer *w, const Field **cursor)
{
    Py_ssize_t width = (*cursor)++->width;
    for (Py_ssize_t i = 0; i < width; i++) {
        if (!put_char(w, i ? w->delimiter : '{') || !write_key(w, (*cursor)->name, true))
            return false;
        if (!write_fields(w, cursor)) return false;
    }
    return !width || put_char(w, '}');
}

typedef struct {
    const Field *field;
    int position;
} Row;

/* Write a record's cells, each with a delimiter after it. */
static Outcome write_cells(Writer *w, PyObject *record, Row *row)
{
    Py_ssize_t width = row->field++->width, at = 0;
    if (!PyDict_CheckExact(record) || PyDict_GET_SIZE(record) != width) return NO_TABLE;
    PyObject *held = hold(record), *key, *value;
    if (!held) return DECLINED;
    Outcome outcome = WRITTEN;
    for (; width && outcome == WRITTEN; width--) {
        /* Records mostly share their key objects and their order, which saves the lookup. */
        if (!PyDict_Next(held, &at, &key, &value) || !PyUnicode_CheckExact(key)) {
            outcome = DECLINED;
        } else if (key != row->field->name &&
                   !(value = PyDict_GetItemWithError(held, row->field->name))) {
            outcome = PyErr_Occurred() ? DECLINED : NO_TABLE;
        } else if (row->field->width) {
            outcome = write_cells(w, value, row);
        } else if (write_scalar(w, value, row->position)) {
            *w->at++ = w->delimiter;
            row->field++;
            row->position = CELL;
        } else {
            outcome = PyErr_Occurred() ? DECLINED : NO_TABLE; /* The list form will decide. */
        }
    }
    Py_DECREF(held);
    return outcome;
}

static Outcome write_body(Writer *w, PyObject *records, Py_ssize_t margin)
{
    bool keyed = PyDict_CheckExact(records);
    Py_ssize_t leaves = 0, at = 0;
    for (Py_ssize_t i = 0; i < w->fields.count; i++) leaves += !w->fields.at[i].width;
    int position = first_cell(w, leaves == 1, !keyed);
    PyObject *key = NULL, *record;
    while (next_record(records, &at, &key, &record)) {
        if (!new_line(w, margin)) return DECLINED;
        if (keyed && !(write_key(w, key, false) && put(w, ": "))) return DECLINED;
        Outcome outcome = write_cells(w, record, &(Row){w->fields.at, position});
        if (outcome != WRITTEN) return outcome;
        w->at--;
    }
    return WRITTEN;
}

/* Write a held array or object as a table, from its bracket on. Its rows are at `margin`. */
Outcome write_table(Writer *w, PyObject *records, Py_ssize_t margin)
{
    Py_ssize_t at = 0, start = w->at - w->start;
    PyObject *key, *first, *second;
    if (!next_record(records, &at, &key, &first) || !PyDict_CheckExact(first)) return NO_TABLE;
    bool keyed = PyDict_CheckExact(records);
    if (!next_record(records, &at, &key, &second)) {
        if (keyed) return NO_TABLE;
        second = first;
    }
    clear_fields(&w->fields);
    Outcome outcome = table_fields(w, NULL, first, second);
    if (outcome != WRITTEN) return outcome;
    const Field *cursor = w->fields.at;
    if (!write_count(w, PyObject_Length(records), keyed) || !write_fields(w, &cursor) ||
        !put_char(w, ':'))
        return DECLINED;
    outcome = write_body(w, records, margin);
    if (outcome == NO_TABLE) w->at = w->start + start;
    return outcome;
}

/* Write a held array as more rows of a table whose fields are those of `model`. */
bool write_rows(Writer *w, PyObject *model, PyObject *records, Py_ssize_t margin)
{
    return table_fields(w, NULL, model, model) == WRITTEN &&
           write_body(w, records, margin) == WRITTEN;
}
