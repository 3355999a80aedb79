/* What dense text says once: the names of definitions.py, and the patterns of records.py. */
#include "unpacker.h"

static inline bool count_string(Reader *r, PyObject *string)
{
    return count_values(r, 1, 1 + PyUnicode_GET_LENGTH(string) / 64);
}

/* Add to the string that is being joined. */
static bool append(Reader *r, Span text)
{
    Py_ssize_t size = text.end - text.at;
    if (size >= r->joined.capacity - r->joined.size) {
        Py_ssize_t capacity = 2 * (r->joined.size + size) + 256;
        char *grown = PyMem_Realloc(r->joined.at, (size_t)capacity);
        if (!grown) {
            PyErr_NoMemory();
            return false;
        }
        r->joined.at = grown;
        r->joined.capacity = capacity;
    }
    memcpy(r->joined.at + r->joined.size, text.at, (size_t)size);
    r->joined.size += size;
    return true;
}

static bool append_string(Reader *r, PyObject *string)
{
    Span text;
    return count_string(r, string) && borrow(r, string, &text) && append(r, text);
}

static PyObject *end_with(Reader *r, Span text)
{
    if (!append(r, text)) return NULL;
    Py_ssize_t size = r->joined.size;
    r->joined.size = 0;
    /* One emoji makes a string take four bytes a character. Python counts them exactly. */
    unsigned char bits = 0;
    for (Py_ssize_t i = 0; i < size; i++) bits |= (unsigned char)r->joined.at[i];
    if (bits >= 0x80 && !count_values(r, 1, 3 * size / 64)) return NULL;
    return value_string(r, (Span){r->joined.at, r->joined.at + size});
}

static bool append_cell(Reader *r, PyObject *value, Span path)
{
    do {
        Span name = {path.at, path.at};
        while (name.end < path.end && *name.end != '.') name.end++;
        PyObject *key = PyDict_CheckExact(value) ? key_string(r, name) : NULL;
        value = key ? PyDict_GetItemWithError(value, key) : NULL;
        Py_XDECREF(key);
        if (!value) return false;
        path.at = name.end;
    } while (take(&path, '.'));
    PyObject *text =
        PyUnicode_CheckExact(value) || PyLong_CheckExact(value) ? PyObject_Str(value) : NULL;
    bool ok = text && append_string(r, text);
    Py_XDECREF(text);
    return ok;
}

/* Put the record's own cells in the holes of a pattern. */
static PyObject *filled(Reader *r, PyObject *pattern, PyObject *record)
{
    Span text;
    if (!borrow(r, pattern, &text)) return NULL;
    const char *start = text.at, *opening = memchr(start, '<', (size_t)(text.end - start));
    for (const char *at = opening ? opening : text.end; at < text.end; at++) {
        if (*at == '<') opening = at;
        if (*at != '>' || !opening) continue;
        Span before = {text.at, opening}, path = {opening + 1, at};
        if (!append(r, before) || !append_cell(r, record, path)) return NULL;
        text.at = at + 1;
        opening = NULL;
    }
    return text.at == start ? Py_NewRef(pattern) : end_with(r, text);
}

/* Copy a value, and count it. Its strings are patterns if there is a `record`. */
PyObject *copy_value(Reader *r, PyObject *value, PyObject *record, int level)
{
    if (PyUnicode_CheckExact(value)) {
        if (!count_string(r, value)) return NULL;
        return record ? filled(r, value, record) : Py_NewRef(value);
    }
    if (!count_values(r, 1, 1)) return NULL;
    bool is_object = PyDict_CheckExact(value);
    if (!is_object && !PyList_CheckExact(value)) return Py_NewRef(value);
    if (level > PART_DEPTH) return NULL;
    /* A shallow copy is quick, and most members are right in it as they are. */
    PyObject *copy = is_object ? PyDict_Copy(value) : PyList_GetSlice(value, 0, PY_SSIZE_T_MAX);
    PyObject *key = NULL, *member;
    for (Py_ssize_t at = 0; copy && next_member(value, &at, &key, &member);) {
        PyObject *own = copy_value(r, member, record, level + 1);
        if (own == member) Py_DECREF(own);
        else if (!replace_member(copy, at, key, own)) Py_CLEAR(copy);
    }
    return copy;
}

/* Read a string that starts with a name. */
PyObject *read_name(Reader *r, Span text, int level)
{
    Py_ssize_t number;
    text.at++;
    if (!read_count(&text, &number) || number < 1 || number > PyList_GET_SIZE(r->definitions))
        return NULL;
    PyObject *value = PyList_GET_ITEM(r->definitions, number - 1);
    if (is_empty(text)) return copy_value(r, value, NULL, level);
    return PyUnicode_CheckExact(value) && append_string(r, value) ? end_with(r, text) : NULL;
}

/* Take over a string, or the failure to make one, and give what it stands for. */
PyObject *spelled_out(Reader *r, PyObject *string, int level)
{
    Span text;
    if (!string || !r->sigil || first_of(string) != (Py_UCS4)r->sigil) return string;
    bool ok = borrow(r, string, &text);
    if (ok && !starts_with_name(r, text)) return string;
    PyObject *value = ok ? read_name(r, text, level) : NULL;
    Py_DECREF(string);
    return value;
}
