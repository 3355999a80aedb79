/* JSON, byte for byte as the json module writes it. A Decimal is a number with all its digits. */
#include "json.h"
#include <math.h>

static bool write_json_float(Writer *w, double value)
{
    if (!isfinite(value) || !reserve(w, LONGEST_FLOAT)) return false;
    if (value == floor(value) && fabs(value) < 0x1p53) {
        if (signbit(value)) *w->at++ = '-';
        w->at = write_digits(w->at, (uint64_t)fabs(value));
        return put(w, ".0");
    }
    char *end = fabs(value) >= 1e-4 ? write_fraction(w->at, value) : NULL;
    if (end) {
        w->at = end;
        return true;
    }
    char *text = PyOS_double_to_string(value, 'r', 0, Py_DTSF_ADD_DOT_0, NULL);
    bool ok = text && put(w, text);
    PyMem_Free(text);
    return ok;
}

static inline bool break_line(Writer *w, Py_ssize_t indent)
{
    return !indent || new_line(w, w->ancestors.count * indent);
}

/* With an indent of 0 the JSON is compact. */
bool write_indented_json(Writer *w, PyObject *value, Py_ssize_t indent)
{
    if (PyUnicode_Check(value)) return write_json_string(w, value);
    if (PyFloat_CheckExact(value)) return write_json_float(w, PyFloat_AS_DOUBLE(value));
    if (!is_container(value)) {
        Py_INCREF(value); /* Asking for its form may run Python code. */
        Form form = class_form(&w->kinds, value);
        bool ok = (form == UNKNOWN || form == DECIMAL) && write_scalar(w, value, FIELD_VALUE);
        Py_DECREF(value);
        return ok;
    }
    PyObject *held = enter(&w->ancestors, value), *key, *item;
    if (!held) return false;
    bool is_object = PyDict_CheckExact(held), ok = put_char(w, is_object ? '{' : '[');
    Py_ssize_t at = 0, count = 0;
    while (ok && (is_object ? PyDict_Next(held, &at, &key, &item) : next_item(held, &at, &item))) {
        ok = (!count++ || put_char(w, ',')) && break_line(w, indent);
        if (is_object)
            ok = ok && write_json_string(w, key) && (indent ? put(w, ": ") : put_char(w, ':'));
        ok = ok && write_indented_json(w, item, indent);
    }
    leave(&w->ancestors, held);
    return ok && (!count || break_line(w, indent)) && put_char(w, is_object ? '}' : ']');
}

bool write_json(Writer *w, PyObject *value) { return write_indented_json(w, value, 0); }
