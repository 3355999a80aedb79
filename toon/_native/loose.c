/* count_loose of plan.py, which lets the planner pass over data that can make no table. */
#include "native.h"

static bool share_a_key(PyObject *one, PyObject *other)
{
    PyObject *key, *item;
    for (Py_ssize_t at = 0; PyDict_Next(one, &at, &key, &item);)
        if (PyUnicode_CheckExact(key) && PyDict_Contains(other, key) == 1) return true;
    return false;
}

/* Count the values inside a container; -1 if it may hold records that make a table. */
Py_ssize_t count_loose(PyObject *value, int levels)
{
    PyObject *held = levels ? hold(value) : NULL, *key, *item, *previous = NULL;
    Py_ssize_t count = held ? 0 : -1;
    bool all_objects = true, are_alike = false;
    for (Py_ssize_t at = 0; count >= 0 && next_member(held, &at, &key, &item);) {
        Py_ssize_t inside = is_container(item) ? count_loose(item, levels - 1) : 0;
        count = inside < 0 ? -1 : count + 1 + inside;
        all_objects = all_objects && PyDict_CheckExact(item);
        if (all_objects && inside > 0 && !are_alike) {
            PyObject *record = hold(item);
            are_alike = record && previous && share_a_key(record, previous);
            Py_XSETREF(previous, record);
        }
    }
    Py_XDECREF(previous);
    Py_XDECREF(held);
    return all_objects && are_alike ? -1 : count;
}
