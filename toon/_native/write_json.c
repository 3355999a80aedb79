/* Compact JSON, byte for byte as the json module writes it, for the JSON in packed text. */
#include "writer.h"
#include <math.h>

static bool write_json_float(Writer *w, double value)
{
    if (!isfinite(value) || !reserve(w, LONGEST_FLOAT)) return false;
    char *end = fabs(value) >= 1e-4 && value != floor(value) ? write_fraction(w->at, value) : NULL;
    if (end) {
        w->at = end;
        return true;
    }
    char *text = PyOS_double_to_string(value, 'r', 0, Py_DTSF_ADD_DOT_0, NULL);
    bool ok = text && put(w, text);
    PyMem_Free(text);
    return ok;
}

bool write_json(Writer *w, PyObject *value)
{
    if (PyUnicode_Check(value)) return write_json_string(w, value);
    if (PyFloat_CheckExact(value)) return write_json_float(w, PyFloat_AS_DOUBLE(value));
    if (!is_container(value)) return write_scalar(w, value, FIELD_VALUE);

    PyObject *held = enter(&w->ancestors, value), *key, *item;
    if (!held) return false;
    bool is_object = PyDict_CheckExact(held), ok = put_char(w, is_object ? '{' : '[');
    Py_ssize_t at = 0, count = 0;
    while (ok && (is_object ? PyDict_Next(held, &at, &key, &item) : next_item(held, &at, &item))) {
        if (count++) ok = put_char(w, ',');
        if (is_object) ok = ok && write_json_string(w, key) && put_char(w, ':');
        ok = ok && write_json(w, item);
    }
    leave(&w->ancestors, held);
    return ok && put_char(w, is_object ? '}' : ']');
}
