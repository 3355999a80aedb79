/* A data frame as a table, straight from its columns. */
#include "writer.h"

static bool write_columns(Writer *w, PyObject *names, PyObject *columns, Py_ssize_t margin)
{
    Py_ssize_t width = PyList_GET_SIZE(columns);
    Py_ssize_t length = PyObject_Length(PyList_GET_ITEM(columns, 0));
    if (length < 1 || !write_count(w, length, false)) return false;
    for (Py_ssize_t i = 0; i < width; i++) {
        if (!PyList_CheckExact(PyList_GET_ITEM(columns, i))) return false;
        if (!put_char(w, i ? w->delimiter : '{') || !write_key(w, PyList_GET_ITEM(names, i), true))
            return false;
    }
    if (!put(w, "}:")) return false;
    int first = first_cell(w, width == 1, true);
    for (Py_ssize_t row = 0; row < length; row++) {
        if (!new_line(w, margin)) return false;
        for (Py_ssize_t i = 0; i < width; i++) {
            PyObject *column = PyList_GET_ITEM(columns, i);
            if (row >= PyList_GET_SIZE(column) ||
                !write_scalar(w, PyList_GET_ITEM(column, row), i ? CELL : first))
                return false;
            *w->at++ = w->delimiter;
        }
        w->at--;
    }
    return true;
}

/* Write from the bracket on. The lists are made for this call, so nothing else changes them. */
bool write_frame(Writer *w, PyObject *frame, Py_ssize_t margin)
{
    if (w->ancestors.count > MAX_DEPTH - 2) return false;
    Py_INCREF(frame);
    PyObject *read = PyObject_CallOneArg(kind_of(&w->kinds, frame)->detail, frame);
    Py_DECREF(frame);
    PyObject *names, *columns;
    bool ok = read && PyTuple_CheckExact(read) &&
              PyArg_ParseTuple(read, "O!O!", &PyList_Type, &names, &PyList_Type, &columns) &&
              PyList_GET_SIZE(names) && PyList_GET_SIZE(names) == PyList_GET_SIZE(columns) &&
              write_columns(w, names, columns, margin);
    Py_XDECREF(read);
    decline_error();
    return ok;
}
