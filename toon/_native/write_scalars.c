/* Scalars, as scalars.py and _numbers.py write them. */
#include "writer.h"
#include <math.h>

static inline bool write_small_int(Writer *w, long long number)
{
    if (!reserve(w, 1)) return false;
    char *at = w->at;
    *at = '-';
    w->at = write_digits(at + (number < 0), number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
    return true;
}

static bool write_long_int(Writer *w, PyObject *value)
{
    Py_INCREF(value); /* Spelling a very long one runs Python code, and so other threads. */
    PyObject *digits = PyObject_Str(value);
    Py_DECREF(value);
    if (!digits) decline_value_error();
    bool ok = digits && put(w, PyUnicode_DATA(digits));
    Py_XDECREF(digits);
    return ok;
}

/* Write a float from CPython's digits, with the point where write_float puts it. */
static bool write_rare_float(Writer *w, double value)
{
    if (!isfinite(value)) return put(w, "null");
    char *text = PyOS_double_to_string(value, 'r', 0, 0, NULL);
    if (!text) return false;
    char *mark = strchr(text, 'e'), *at = w->at;
    int exponent = mark ? atoi(mark + 1) : 0;
    if (mark && w->canonical && exponent >= 16 && exponent < 21) {
        char *end = at + (value < 0) + exponent + 1;
        for (const char *digit = text; digit < mark; digit++)
            if (*digit != '.') *at++ = *digit;
        while (at < end) *at++ = '0';
    } else if (mark && exponent < 0 && exponent > -7) {
        at += snprintf(at, LONGEST_FLOAT, "%s0.%0*d", value < 0 ? "-" : "", -exponent - 1, 0);
        for (const char *digit = text; digit < mark; digit++)
            if (is_digit(*digit)) *at++ = *digit;
    } else {
        if (mark) *mark = '\0';
        at += snprintf(at, LONGEST_FLOAT, mark ? "%se%+d" : "%s", text, exponent);
    }
    w->at = at;
    PyMem_Free(text);
    return true;
}

static inline bool write_float(Writer *w, double value)
{
    if (fabs(value) < 0x1p53 && value == (double)(long long)value)
        return write_small_int(w, (long long)value);
    if (!reserve(w, LONGEST_FLOAT)) return false;
    char *end = write_fraction(w->at, value);
    if (!end) return write_rare_float(w, value);
    w->at = end;
    return true;
}

/* Write a Decimal of everyday size: its own digits, less the zeros that end its fraction. */
static bool write_decimal(Writer *w, PyObject *value)
{
    Py_INCREF(value);
    PyObject *digits = PyObject_Str(value);
    Py_DECREF(value);
    Span text;
    bool ok = digits && utf8_of(digits, &text);
    size_t whole = ok ? strspn(text.at, "-0123456789") : 0;
    ok = ok && whole <= 21 && text.at + strspn(text.at, "-.0123456789") == text.end;
    while (ok && text.end > text.at + whole && (text.end[-1] == '0' || text.end[-1] == '.'))
        text.end--;
    if (ok && span_is(text, "-0")) text.at++;
    if ((ok = ok && reserve(w, text.end - text.at))) {
        memcpy(w->at, text.at, (size_t)(text.end - text.at));
        w->at += text.end - text.at;
    }
    Py_XDECREF(digits);
    return ok;
}

/* Write a scalar that is not plain. Only a colon could make a time or a UUID need quotes. */
static bool write_direct(Writer *w, PyObject *value, int position)
{
    const Kind *kind = kind_of(&w->kinds, value);
    if (kind->form == DECIMAL) return write_decimal(w, value);
    if (kind->form == ENUM) {
        PyObject *inner = attribute(value, kind->detail);
        bool ok = inner && !(Py_TYPE(inner)->tp_flags & Py_TPFLAGS_HEAPTYPE) &&
                  write_scalar(w, inner, position);
        Py_XDECREF(inner);
        return ok;
    }
    bool has_colon = kind->form == DATETIME || kind->form == TIME;
    bool is_quoted = has_colon && (w->canonical || position & NO_COLON);
    char *end = reserve(w, LONGEST_TEXT) ? spell(&w->kinds, kind, value, w->at + is_quoted) : NULL;
    if (!end) return false;
    if (is_quoted) *w->at = *end++ = '"';
    w->at = end;
    return true;
}

bool write_other_scalar(Writer *w, PyObject *value, int position)
{
    if (PyLong_CheckExact(value)) {
        int overflow;
        long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
        return overflow ? write_long_int(w, value) : write_small_int(w, number);
    }
    if (PyFloat_CheckExact(value)) return write_float(w, PyFloat_AS_DOUBLE(value));
    if (value == Py_None) return put(w, "null");
    if (value == Py_True) return put(w, "true");
    if (value == Py_False) return put(w, "false");
    return !is_container(value) && write_direct(w, value, position);
}
