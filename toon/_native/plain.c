/* Telling whether a value is plain data already, so that Python need not walk it. */
#include "native.h"
#include <math.h>

static bool is_valid_unicode(PyObject *string)
{
    int kind = PyUnicode_KIND(string);
    if (kind == PyUnicode_1BYTE_KIND) return true;
    const void *data = PyUnicode_DATA(string);
    for (Py_ssize_t i = 0; i < PyUnicode_GET_LENGTH(string); i++)
        if (Py_UNICODE_IS_SURROGATE(PyUnicode_READ(kind, data, i))) return false;
    return true;
}

/* A cycle needs no check of its own: the walk stops at its first value that is too deep. */
bool is_plain(PyObject *value, int depth)
{
    if (PyUnicode_CheckExact(value)) return is_valid_unicode(value);
    if (PyFloat_CheckExact(value)) return isfinite(PyFloat_AS_DOUBLE(value));
    if (PyLong_CheckExact(value)) { /* Python holds the long ones to its digit limit. */
        int overflow;
        PyLong_AsLongLongAndOverflow(value, &overflow);
        return !overflow;
    }
    if (!is_container(value)) return value == Py_None || PyBool_Check(value);

    PyObject *held = depth < MAX_DEPTH ? hold(value) : NULL, *key = NULL, *item;
    if (!held) return false;
    bool plain = true;
    for (Py_ssize_t at = 0; plain && next_member(held, &at, &key, &item);)
        plain = (!key || (PyUnicode_CheckExact(key) && is_valid_unicode(key))) &&
                is_plain(item, depth + 1);
    Py_DECREF(held);
    return plain;
}
