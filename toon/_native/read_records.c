/* A record from its cells, by the marks of its columns, as records.py builds it. */
#include "unpacker.h"

/* A row's values, borrowed. NULL is an empty cell, and so is each past the end. */
typedef struct {
    PyObject **at;
    Py_ssize_t count, taken;
    PyObject *rest; /* What its + cell holds. */
} Cells;

static PyObject *build_record(Reader *r, Column *parent, Cells *cells);

static PyObject *from_row(Reader *r, Column *column, PyObject *row)
{
    if (!PyList_CheckExact(row) || PyList_GET_SIZE(row) > column->cells) return NULL;
    Cells cells = {PySequence_Fast_ITEMS(row), PyList_GET_SIZE(row), 0, NULL};
    return count_values(r, 1, column->cells - cells.count) ? build_record(r, column, &cells) : NULL;
}

/* Turn the rows in a cell back into objects, in place. */
static PyObject *shaped(Reader *r, Column *column, PyObject *value)
{
    bool is_object = PyDict_CheckExact(value);
    if (value == Py_None || (column->shape == '(' && is_object && !PyDict_GET_SIZE(value)))
        return Py_NewRef(value);
    if (column->shape == '(') return from_row(r, column, value);
    if (column->shape == ':' ? !is_object : !PyList_CheckExact(value)) return NULL;
    PyObject *key = NULL, *row;
    for (Py_ssize_t at = 0; next_member(value, &at, &key, &row);)
        if (!replace_member(value, at, key, from_row(r, column, row))) return NULL;
    return Py_NewRef(value);
}

static bool are_empty(const Cells *cells, Py_ssize_t count)
{
    while (count && !cells->at[cells->taken + count - 1]) count--;
    return !count;
}

static PyObject *when_empty(const Column *column)
{
    PyObject *value = column->fallback;
    if (!value) return column->is_json ? NULL : PyUnicode_New(0, 0);
    if (PyDict_CheckExact(value)) return PyDict_New();
    return PyList_CheckExact(value) ? PyList_New(0) : Py_NewRef(value);
}

static inline bool is_absent(const Reader *r, PyObject *cell)
{
    return !cell || (r->sigil && PyUnicode_CheckExact(cell) && PyUnicode_GET_LENGTH(cell) == 1 &&
                     first_of(cell) == '?');
}

static PyObject *build_group(Reader *r, Column *parent, Cells *cells)
{
    PyObject *group = PyDict_New();
    FOR_COLUMNS(column, parent) {
        PyObject *value;
        if (!group) break;
        if (column->shape != '{') {
            bool is_there = cells->taken < cells->count;
            PyObject *cell = is_there ? cells->at[cells->taken++] : NULL;
            if (column->optional && is_absent(r, cell)) continue;
            if (column->is_rest) {
                cells->rest = cell;
                continue;
            }
            if (!cell) value = is_there ? when_empty(column) : NULL;
            else value = column->shape ? shaped(r, column, cell) : Py_NewRef(cell);
        } else if ((column->optional || column->fallback) && are_empty(cells, column->cells)) {
            cells->taken += column->cells;
            if (column->optional) continue;
            value = when_empty(column);
        } else {
            value = count_values(r, 1, 1) ? build_group(r, column, cells) : NULL;
        }
        if (!value || PyDict_SetItem(group, column->key, value) < 0) Py_CLEAR(group);
        Py_XDECREF(value);
    }
    return group;
}

/* Stack a target, a key and a value for each field that `group` and its groups share. */
static bool push_shared(Reader *r, Column *parent, PyObject *group, PyObject *record)
{
    PyObject *key, *value;
    for (Py_ssize_t at = 0; PyDict_Next(parent->shared, &at, &key, &value);)
        if (!push(r, Py_NewRef(group)) || !push(r, Py_NewRef(key)) ||
            !push(r, copy_value(r, value, record, 1)))
            return false;
    FOR_COLUMNS(column, parent) {
        if (column->shape != '{' || !column->shared) continue;
        value = PyDict_GetItemWithError(group, column->key);
        if (value && PyDict_CheckExact(value) && !push_shared(r, column, value, record))
            return false;
    }
    return true;
}

/* A pattern sees only cells, so nothing is added until all are filled in. */
static bool add_shared(Reader *r, Column *parent, PyObject *record)
{
    Py_ssize_t before = r->stacked;
    bool ok = push_shared(r, parent, record, record);
    for (Py_ssize_t i = before; ok && i < r->stacked; i += 3)
        ok = PyDict_SetItem(r->stack[i], r->stack[i + 1], r->stack[i + 2]) == 0;
    drop_to(r, before);
    return ok;
}

static bool merge(PyObject *record, PyObject *rest)
{
    PyObject *key, *value;
    for (Py_ssize_t at = 0; PyDict_Next(rest, &at, &key, &value);) {
        PyObject *old = PyDict_CheckExact(value) ? PyDict_GetItemWithError(record, key) : NULL;
        bool are_objects = old && PyDict_CheckExact(old);
        if (are_objects ? !merge(old, value) : PyDict_SetItem(record, key, value) < 0) return false;
    }
    return true;
}

static PyObject *build_record(Reader *r, Column *parent, Cells *cells)
{
    PyObject *record = build_group(r, parent, cells), *rest = cells->rest;
    if (record && parent->shared && !add_shared(r, parent, record)) Py_CLEAR(record);
    if (record && rest && !(PyDict_CheckExact(rest) && merge(record, rest))) Py_CLEAR(record);
    return record;
}

/* Read the cell that `row` starts with, as read_cell does. */
static PyObject *take_json_cell(Reader *r, Span *row, char delimiter)
{
    /* No bar stands outside the strings of JSON, so the JSON finds its own end. */
    if (delimiter == '|' && (*row->at == '[' || *row->at == '{')) {
        PyObject *value = take_json(r, row, 1);
        row->at = skip_spaces(row->at, row->end);
        return value;
    }
    Span token = {row->at, find_unquoted(*row, delimiter, delimiter)};
    row->at = token.end;
    return read_json_cell(r, token);
}

static bool split_cells(Reader *r, Column *parent, Span *row, char delimiter, Cells *cells)
{
    FOR_COLUMNS(column, parent) {
        if (column->shape == '{') {
            if (!split_cells(r, column, row, delimiter, cells)) return false;
            continue;
        }
        if (cells->count && !take(row, delimiter)) return false;
        PyObject *cell = NULL;
        row->at = skip_spaces(row->at, row->end);
        if (!is_empty(*row) && *row->at != delimiter &&
            !(cell = (column->is_json ? take_json_cell : read_cell)(r, row, delimiter)))
            return false;
        cells->at[cells->count++] = cell;
    }
    return true;
}

PyObject *read_marked_record(Reader *r, Span row, char delimiter)
{
    Cells cells = {PyMem_New(PyObject *, (size_t)r->columns.at->cells), 0, 0, NULL};
    if (!cells.at) return PyErr_NoMemory();
    bool ok = !is_empty(row) && split_cells(r, r->columns.at, &row, delimiter, &cells);
    PyObject *record = ok && is_empty(row) ? build_record(r, r->columns.at, &cells) : NULL;
    while (cells.count) Py_XDECREF(cells.at[--cells.count]);
    PyMem_Free(cells.at);
    return record;
}
