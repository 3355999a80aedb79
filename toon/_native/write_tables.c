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

static Outcome table_fields(Writer *w, PyObject *name, PyObject *record, PyObject *other);

static Outcome add_members(Writer *w, PyObject *name, PyObject *members, PyObject *others)
{
    if (!PyDict_GET_SIZE(members) || PyDict_GET_SIZE(members) != PyDict_GET_SIZE(others))
        return NO_TABLE;
    Py_ssize_t group = w->fields.count, at = 0;
    Outcome outcome = add_field(&w->fields, name) ? WRITTEN : DECLINED;
    PyObject *key, *value;
    while (outcome == WRITTEN && PyDict_Next(members, &at, &key, &value)) {
        if (!PyUnicode_CheckExact(key)) return DECLINED;
        w->fields.at[group].width++;
        Py_INCREF(key);
        Py_INCREF(value);
        if (is_object(w, value)) { /* A lookup may run the __eq__ of a key that is no string. */
            PyObject *twin = Py_XNewRef(PyDict_GetItemWithError(others, key));
            outcome = twin ? table_fields(w, key, value, twin) : NO_TABLE;
            Py_XDECREF(twin);
        } else {
            outcome = is_array(value) ? NO_TABLE : add_field(&w->fields, key) ? WRITTEN : DECLINED;
        }
        Py_DECREF(value);
        Py_DECREF(key);
    }
    return outcome;
}

/* Add the fields of `record`, if `other` is like it. Walking both at once bounds the cost of
 * a false start by the smaller, which keeps nested false starts from adding up. */
static Outcome table_fields(Writer *w, PyObject *name, PyObject *record, PyObject *other)
{
    Outcome outcome = NO_TABLE;
    if (PyDict_CheckExact(record) && PyDict_CheckExact(other) &&
        PyDict_GET_SIZE(record) != PyDict_GET_SIZE(other))
        return NO_TABLE; /* The usual reason, and known without holding either. */
    if (is_object(w, record) && is_object(w, other)) {
        PyObject *members = enter_nested(w, record);
        if (!members) return DECLINED;
        PyObject *others = hold_members(w, other);
        outcome = others ? add_members(w, name, members, others) : DECLINED;
        Py_XDECREF(others);
        leave(&w->ancestors, members);
    }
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

static Outcome write_cells(Writer *w, PyObject *record, Row *row);

/* Write the value of the next field: a cell with a delimiter after it, or a group of them. */
static inline Outcome write_field(Writer *w, PyObject *value, Row *row)
{
    if (row->field->width) return write_cells(w, value, row);
    if (!write_scalar(w, value, row->position))
        return PyErr_Occurred() ? DECLINED : NO_TABLE; /* The list form will decide. */
    *w->at++ = w->delimiter;
    row->field++;
    row->position = CELL;
    return WRITTEN;
}

static Outcome write_attributes(Writer *w, PyObject *record, Py_ssize_t width, Row *row)
{
    if (class_form(&w->kinds, record) != RECORD) return NO_TABLE;
    PyObject *names = kind_of(&w->kinds, record)->detail;
    Outcome outcome = PyTuple_GET_SIZE(names) == width ? WRITTEN : NO_TABLE;
    Py_INCREF(record);
    for (Py_ssize_t i = 0; i < width && outcome == WRITTEN; i++) {
        PyObject *name = row->field->name, *value = NULL;
        int has_it = name == PyTuple_GET_ITEM(names, i) ? 1 : PySequence_Contains(names, name);
        if (has_it == 1) value = attribute(record, name);
        outcome = value ? write_field(w, value, row) : has_it ? DECLINED : NO_TABLE;
        Py_XDECREF(value);
    }
    Py_DECREF(record);
    return outcome;
}

static Outcome write_cells(Writer *w, PyObject *record, Row *row)
{
    Py_ssize_t width = row->field++->width, at = 0;
    if (!PyDict_CheckExact(record)) return write_attributes(w, record, width, row);
    if (PyDict_GET_SIZE(record) != width) return NO_TABLE;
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
        } else {
            outcome = write_field(w, value, row);
        }
    }
    Py_DECREF(held);
    return outcome;
}

/* Write `length` rows. Python code may have changed their number since it was written. */
static Outcome write_body(Writer *w, PyObject *records, Py_ssize_t length, Py_ssize_t margin)
{
    bool keyed = PyDict_CheckExact(records);
    Py_ssize_t leaves = 0, at = 0;
    for (Py_ssize_t i = 0; i < w->fields.count; i++) leaves += !w->fields.at[i].width;
    int position = first_cell(w, leaves == 1, !keyed);
    PyObject *key = NULL, *record;
    for (; length; length--) {
        if (!next_member(records, &at, &key, &record) || !new_line(w, margin)) return DECLINED;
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
    if (!next_member(records, &at, &key, &first) || !is_object(w, first)) return NO_TABLE;
    bool keyed = PyDict_CheckExact(records);
    if (!next_member(records, &at, &key, &second)) {
        if (keyed) return NO_TABLE;
        second = first;
    }
    clear_fields(&w->fields);
    Py_INCREF(first);
    Py_INCREF(second);
    Outcome outcome = table_fields(w, NULL, first, second);
    Py_DECREF(second);
    Py_DECREF(first);
    if (outcome != WRITTEN) return outcome;
    const Field *cursor = w->fields.at;
    Py_ssize_t length = PyObject_Length(records);
    if (!length || !write_count(w, length, keyed) || !write_fields(w, &cursor) || !put_char(w, ':'))
        return DECLINED;
    outcome = write_body(w, records, length, margin);
    if (outcome == NO_TABLE) w->at = w->start + start;
    return outcome;
}

/* Write a held array as more rows of a table whose fields are those of `model`. */
bool write_rows(Writer *w, PyObject *model, PyObject *records, Py_ssize_t margin)
{
    return table_fields(w, NULL, model, model) == WRITTEN &&
           write_body(w, records, PySequence_Fast_GET_SIZE(records), margin) == WRITTEN;
}
