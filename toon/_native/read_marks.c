/* A header's fields to columns, as marks.py reads them, each with the fields that it shares. */
#include "unpacker.h"

#define COLUMN(index) (&r->columns.at[index]) /* The array moves as it grows. */

void clear_columns(Reader *r)
{
    while (r->columns.count) {
        Column *column = COLUMN(--r->columns.count);
        Py_XDECREF(column->key);
        Py_XDECREF(column->fallback);
        Py_XDECREF(column->shared);
    }
}

/* Take over a key, or the failure to make one. */
static bool add_column(Reader *r, PyObject *key)
{
    if (!key) return false;
    if (r->columns.count == r->columns.capacity) {
        Py_ssize_t capacity = r->columns.capacity * 2 + 32;
        Column *grown = PyMem_Realloc(r->columns.at, (size_t)capacity * sizeof *grown);
        if (!grown) {
            Py_DECREF(key);
            PyErr_NoMemory();
            return false;
        }
        r->columns.at = grown;
        r->columns.capacity = capacity;
    }
    *COLUMN(r->columns.count++) = (Column){.key = key};
    return true;
}

/* End the columns of the shape at `index`. They must differ, and only a record has a rest. */
static bool close_shape(Reader *r, Py_ssize_t index)
{
    Column *parent = COLUMN(index);
    parent->inside = r->columns.count - index - 1;
    PyObject *keys = PyDict_New();
    bool ok = keys;
    FOR_COLUMNS(column, parent) {
        parent->cells += column->shape == '{' ? column->cells : 1;
        PyObject *key = column->is_rest ? Py_None : column->key;
        ok = ok && !(column->is_rest && parent->shape == '{') &&
             add_member(keys, Py_NewRef(key), Py_NewRef(Py_None));
    }
    Py_XDECREF(keys);
    return ok;
}

PyObject *without_escapes(Reader *r, Span key)
{
    size_t size = (size_t)(key.end - key.at);
    if (!memchr(key.at, '\\', size)) return key_string(r, key);
    char *start = PyMem_Malloc(size), *to = start;
    if (!start) return PyErr_NoMemory();
    while (!is_empty(key)) {
        if (*key.at == '\\' && key.at + 1 < key.end) key.at++;
        *to++ = *key.at++;
    }
    PyObject *string = key_string(r, (Span){start, to});
    PyMem_Free(start);
    return string;
}

static inline bool ends_key(char c, bool is_dense)
{
    return c == '*' || c == '?' || c == '=' || c == '[' || c == ']' || c == ',' ||
           (is_dense && (c == '(' || c == ')' || c == '{' || c == '}'));
}

static bool read_column(Reader *r, Span *name, int level)
{
    Py_ssize_t index = r->columns.count;
    Span key = {name->at, name->at};
    for (; key.end < name->end && !ends_key(*key.end, r->sigil); key.end++)
        if (*key.end == '\\' && ++key.end == name->end) return false;
    name->at = key.end;
    if (level > PART_DEPTH || !add_column(r, without_escapes(r, key))) return false;
    if (r->sigil && span_is(key, "+")) {
        COLUMN(index)->is_rest = true;
        return true;
    }
    char shape = take(name, '[') ? (r->sigil && take(name, ':') ? ':' : '[')
                 : take(name, '(') ? '('
                 : take(name, '{') ? '{'
                                   : 0;
    if (!(COLUMN(index)->shape = shape)) return true;
    do {
        Py_ssize_t inner = r->columns.count;
        if (!read_column(r, name, level + 2)) return false; /* An array, and its objects. */
        Column *column = COLUMN(inner);
        column->optional = column->is_rest || (r->sigil && column->shape != '{' && take(name, '?'));
    } while (take(name, ','));
    return take(name, shape == '(' ? ')' : shape == '{' ? '}' : ']') && close_shape(r, index);
}

static PyObject *read_default(Reader *r, Span text)
{
    if (span_is(text, "[]") || span_is(text, "{}")) return read_json(r, text);
    if (!is_empty(text) && (*text.at == '[' || *text.at == '{')) return NULL;
    char sigil = r->sigil;
    r->sigil = 0; /* A default is never a name. */
    PyObject *value = !is_empty(text) && *text.at == '"' ? read_json(r, text) : read_token(r, text);
    r->sigil = sigil;
    return value;
}

static bool looks_marked(PyObject *name)
{
    Py_ssize_t size = PyUnicode_GET_LENGTH(name);
    Py_UCS4 last = size ? PyUnicode_READ_CHAR(name, size - 1) : 0;
    return last == '?' || last == '*' || PyUnicode_FindChar(name, '=', 0, size, 1) >= 0;
}

static bool read_mark(Reader *r, PyObject *field, int level)
{
    Py_ssize_t index = r->columns.count;
    Span name;
    if (!looks_marked(field)) return add_column(r, Py_NewRef(field));
    if (!borrow(r, field, &name) || !read_column(r, &name, level)) return false;
    Column *column = COLUMN(index);
    column->is_json = take(&name, '*');
    column->optional = take(&name, '?');
    if (column->optional && !column->is_json) column->is_json = take(&name, '*');
    if (!column->optional && take(&name, '=')) {
        if (!(column->fallback = read_default(r, name))) return false;
    } else if (!is_empty(name)) {
        return false;
    }
    if (column->is_rest) return column->is_json && column->optional;
    return !column->shape || (column->shape != '{' && column->is_json);
}

/* Read the fields of the group at `*field` into the column that was added last. */
static bool read_group(Reader *r, const Field **field, int level)
{
    Py_ssize_t index = r->columns.count - 1;
    for (Py_ssize_t left = (*field)++->width; left; left--) {
        Py_ssize_t inner = r->columns.count;
        if (level > PART_DEPTH || !read_mark(r, (*field)->name, level)) return false;
        if (!(*field)->width) {
            ++*field;
            continue;
        }
        COLUMN(inner)->shape = '{';
        if (COLUMN(inner)->is_json || !read_group(r, field, level + 1)) return false;
    }
    return close_shape(r, index);
}

/* Hand each column its part of the shared fields, and keep the others with `parent`. */
static bool share(Column *parent, PyObject *shared)
{
    if (!PyDict_CheckExact(shared)) return false;
    parent->shared = Py_NewRef(shared);
    FOR_COLUMNS(column, parent) {
        PyObject *part = column->is_rest ? NULL : PyDict_GetItemWithError(shared, column->key);
        if (!part) continue;
        if (column->shape == '[' || column->shape == ':') {
            if (!PyList_CheckExact(part) || PyList_GET_SIZE(part) != 1) return false;
            part = PyList_GET_ITEM(part, 0);
        }
        if (!column->shape || !share(column, part) || PyDict_DelItem(shared, column->key) < 0)
            return false;
    }
    return true;
}

/* Make columns of the reader's fields and of what they share. A plain table gets none. */
bool read_columns(Reader *r)
{
    bool is_plain = !r->shared;
    for (Py_ssize_t i = 1; is_plain && i < r->fields.count; i++)
        is_plain = !looks_marked(r->fields.at[i].name);
    clear_columns(r);
    if (is_plain) return true;
    const Field *field = r->fields.at;
    bool ok = add_column(r, Py_NewRef(Py_None)) && read_group(r, &field, 1) &&
              (!r->shared || share(r->columns.at, r->shared));
    Py_CLEAR(r->shared);
    return ok;
}
