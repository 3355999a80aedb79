/* One token to one value, as scalars.py reads it. */
#include "json.h"
#include <math.h>

#define LONGEST_CACHED_KEY 64
#define LONGEST_CACHED_VALUE 15

static inline PyObject *new_string(const Reader *r, Span text)
{
    Py_ssize_t size = text.end - text.at;
    if (!r->is_ascii || size < 2) return PyUnicode_DecodeUTF8(text.at, size, NULL);
    PyObject *string = PyUnicode_New(size, 127);
    if (string) memcpy(PyUnicode_DATA(string), text.at, (size_t)size);
    return string;
}

/* Hash the ends of a text of two bytes or more. A collision costs only a fresh string. */
static inline size_t quick_hash(Span text)
{
    size_t size = (size_t)(text.end - text.at);
    uint32_t head = 0, tail = 0;
    if (size >= 4) {
        memcpy(&head, text.at, 4);
        memcpy(&tail, text.end - 4, 4);
    } else {
        head = (uint32_t)((uint8_t)text.at[0] << 8 | (uint8_t)text.at[1]);
        tail = (uint8_t)text.end[-1];
    }
    return (size_t)((((uint64_t)head << 32 | tail) + size * 0x10001) * 0x9E3779B97F4A7C15 >> 54);
}

static inline PyObject *cached_string(Reader *r, Span text, Py_ssize_t longest)
{
    Py_ssize_t size = text.end - text.at;
    if (!r->cache_size || size < 2 || size > longest) return new_string(r, text);
    PyObject **slot = &r->cache[quick_hash(text) & (r->cache_size - 1)], *string = *slot;
    if (string && PyUnicode_GET_LENGTH(string) == size &&
        memcmp(PyUnicode_DATA(string), text.at, (size_t)size) == 0)
        return Py_NewRef(string);
    string = new_string(r, text);
    if (string && PyUnicode_IS_COMPACT_ASCII(string)) Py_XSETREF(*slot, Py_NewRef(string));
    return string;
}

PyObject *key_string(Reader *r, Span text) { return cached_string(r, text, LONGEST_CACHED_KEY); }

PyObject *value_string(Reader *r, Span text)
{
    return cached_string(r, text, LONGEST_CACHED_VALUE);
}

PyObject *unquote(Reader *r, Span token)
{
    if (token.end - token.at < 2 || token.end[-1] != '"') return NULL;
    Span text = {token.at + 1, token.end - 1};
    size_t size = (size_t)(text.end - text.at);
    if (memchr(text.at, '\\', size)) return unescape(text, false);
    return memchr(text.at, '"', size) ? NULL : cached_string(r, text, LONGEST_CACHED_VALUE);
}

typedef struct {
    Span text;
    bool is_negative, is_float;
    bool is_long; /* Then `digits` and `exponent` have overflowed, and mean nothing. */
    uint64_t digits;
    Py_ssize_t exponent;
} Number;

static inline const char *add_digits(const char *at, const char *end, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; at < end && is_digit(*at); at++) sum = sum * 10 + (uint64_t)(*at - '0');
    *digits = sum;
    return at;
}

/* Match the number that `text` starts with. `text` is not empty. */
static inline bool scan_number(Span text, Number *number)
{
    *number = (Number){.is_negative = *text.at == '-'};
    const char *start = text.at + number->is_negative;
    const char *at = add_digits(start, text.end, &number->digits);
    Py_ssize_t count = at - start;
    if (!count || (count > 1 && *start == '0')) return false;
    if (at < text.end && *at == '.') {
        bool is_fraction = *start == '0';
        start = at + 1;
        if ((at = add_digits(start, text.end, &number->digits)) == start) return false;
        number->is_float = true;
        number->exponent = start - at;
        while (is_fraction && start < at && *start == '0') start++;
        count += at - start - is_fraction;
    }
    number->is_long = count > (number->is_float ? 19 : 18);
    if (at < text.end && (*at == 'e' || *at == 'E')) {
        bool is_negative = ++at < text.end && *at == '-';
        start = at + (is_negative || (at < text.end && *at == '+'));
        uint64_t power = 0;
        if ((at = add_digits(start, text.end, &power)) == start) return false;
        number->is_float = true;
        if (at - start > 4) number->is_long = true;
        else number->exponent += is_negative ? -(Py_ssize_t)power : (Py_ssize_t)power;
    }
    number->text = (Span){text.at, at};
    return true;
}

static PyObject *read_rare_number(Span text, bool is_float)
{
    PyObject *token = PyBytes_FromStringAndSize(text.at, text.end - text.at), *result = NULL;
    if (!token) return NULL;
    if (is_float) {
        double value = PyOS_string_to_double(PyBytes_AS_STRING(token), NULL, NULL);
        if (!PyErr_Occurred() && isfinite(value)) result = PyFloat_FromDouble(value ? value : 0.0);
    } else {
        result = PyLong_FromString(PyBytes_AS_STRING(token), NULL, 10);
    }
    Py_DECREF(token);
    if (PyErr_Occurred()) decline_value_error();
    return result;
}

static PyObject *call_hook(const Reader *r, PyObject *hook, Span text)
{
    PyObject *token = new_string(r, text);
    PyObject *value = token ? PyObject_CallOneArg(hook, token) : NULL;
    Py_XDECREF(token);
    if (value && r->unpacks && is_container(value)) Py_CLEAR(value); /* It might be built on. */
    return value;
}

static inline PyObject *read_float(const Number *number)
{
    double value;
    if (number->is_long || !decimal_to_double(number->digits, number->exponent, &value))
        return read_rare_number(number->text, true);
    return PyFloat_FromDouble(number->is_negative && value ? -value : value);
}

static inline bool may_be_number(Span text)
{
    return !is_empty(text) && (is_digit(*text.at) || *text.at == '-');
}

/* Read a number as read_exact does. `helpers` belongs to the function of new_exact_reader. */
static PyObject *read_exact(PyObject *helpers, const Number *number)
{
    PyObject *value = read_float(number);
    bool is_short = !number->is_long && number->digits < 1000000000000000;
    if (is_short && Py_ABS(number->exponent) < 280) return value; /* A float holds 15 digits. */
    return PyErr_Occurred() ? NULL : keep_digits(helpers, number->text, value);
}

/* What new_exact_reader's function does when Python calls it. */
PyObject *exact_hook(PyObject *helpers, PyObject *token)
{
    Span text;
    Number number;
    if (PyUnicode_CheckExact(token) && utf8_of(token, &text) && may_be_number(text) &&
        scan_number(text, &number) && number.text.end == text.end)
        return read_exact(helpers, &number);
    return PyErr_Occurred() ? NULL : leave_to_python(helpers, token);
}

static inline PyObject *read_number(const Reader *r, const Number *number)
{
    PyObject *hook = number->is_float ? r->parse_float : r->parse_int;
    /* Our own hook needs no string made of the token, and no second scan. */
    if (hook && number->is_float && PyCFunction_CheckExact(hook) &&
        PyCFunction_GET_FUNCTION(hook) == exact_hook)
        return read_exact(PyCFunction_GET_SELF(hook), number);
    if (hook) return call_hook(r, hook, number->text);
    if (number->is_float) return read_float(number);
    if (number->is_long) return read_rare_number(number->text, false);
    long long size = (long long)number->digits;
    return PyLong_FromLongLong(number->is_negative ? -size : size);
}

static inline PyObject *read_word(Reader *r, Span token)
{
    if (span_is(token, "null")) Py_RETURN_NONE;
    if (span_is(token, "true")) Py_RETURN_TRUE;
    if (span_is(token, "false")) Py_RETURN_FALSE;
    if (!is_empty(token) && *token.at == '"') return spelled_out(r, unquote(r, token), 1);
    if (starts_with_name(r, token)) return read_name(r, token, 1);
    return cached_string(r, token, LONGEST_CACHED_VALUE);
}

/* Read the number that `text` starts with, and step past it. */
PyObject *take_number(Reader *r, Span *text)
{
    Number number;
    if (!may_be_number(*text) || !scan_number(*text, &number)) return NULL;
    text->at = number.text.end;
    return read_number(r, &number);
}

/* Read a scalar that is not trimmed first. */
PyObject *read_token(Reader *r, Span token)
{
    Number number;
    if (may_be_number(token) && scan_number(token, &number) && number.text.end == token.end)
        return read_number(r, &number);
    return read_word(r, token);
}

PyObject *read_scalar(Reader *r, Span token) { return read_token(r, trim(token)); }

/* Read the cell that `row` starts with, and leave `row` at the delimiter or the end. */
PyObject *read_cell(Reader *r, Span *row, char delimiter)
{
    Number number;
    const char *start = row->at;
    /* A number finds its own end, which saves a second pass over it. */
    if (may_be_number(*row) && scan_number(*row, &number) &&
        (number.text.end == row->end || *number.text.end == delimiter)) {
        row->at = number.text.end;
        return read_number(r, &number);
    }
    row->at = find_unquoted(*row, delimiter, delimiter);
    Span token = {start, row->at};
    bool is_padded = !is_empty(token) && (*token.at == ' ' || token.end[-1] == ' ');
    return is_padded ? read_scalar(r, token) : read_word(r, token);
}

PyObject *read_key(Reader *r, Span token)
{
    token = trim(token);
    if (!is_empty(token) && *token.at == '"') return unquote(r, token);
    return cached_string(r, token, LONGEST_CACHED_KEY);
}
