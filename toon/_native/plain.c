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

bool is_plain(PyObject *value, Ancestors *ancestors)
{
    if (PyUnicode_CheckExact(value)) return is_valid_unicode(value);
    if (PyFloat_CheckExact(value)) return isfinite(PyFloat_AS_DOUBLE(value));
    if (PyLong_CheckExact(value)) { /* Python holds the long ones to its digit limit. */
        int overflow;
        PyLong_AsLongLongAndOverflow(value, &overflow);
        return !overflow;
    }
    if (!is_container(value)) return value == Py_None || PyBool_Check(value);

    PyObject *held = enter(ancestors, value), *key, *item;
    if (!held) return false;
    Py_ssize_t at = 0;
    bool plain = true;
    if (PyDict_CheckExact(held))
        while (plain && PyDict_Next(held, &at, &key, &item))
            plain = PyUnicode_CheckExact(key) && is_valid_unicode(key) && is_plain(item, ancestors);
    else
        while (plain && next_item(held, &at, &item)) plain = is_plain(item, ancestors);
    leave(ancestors, held);
    return plain;
}
