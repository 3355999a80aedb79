/* The forms of encoder.py. A `margin` is the indentation of the line that a value starts on. */
#include "characters.h"
#include "writer.h"

typedef enum { AT_ROOT, AFTER_KEY, AFTER_HYPHEN } Place;

static bool write_array(Writer *w, PyObject *array, Py_ssize_t margin, bool may_be_table);
static bool write_object(Writer *w, PyObject *object, Py_ssize_t margin, Place place);

/* Write what follows a key: an array, a keyed table, or a colon and nested fields. */
static bool write_nested(Writer *w, PyObject *value, Py_ssize_t margin)
{
    if (class_form(&w->kinds, value) == FRAME) return write_frame(w, value, margin + w->indent);
    PyObject *held = enter_nested(w, value);
    if (!held) return false;
    bool ok;
    if (PyDict_CheckExact(held))
        ok = write_object(w, held, margin + w->indent, AFTER_KEY);
    else
        ok = PySequence_Fast_GET_SIZE(held) ? write_array(w, held, margin, true) : put(w, ": []");
    leave(&w->ancestors, held);
    return ok;
}

static bool put_text(Writer *w, PyObject *string)
{
    Span text;
    if (!PyUnicode_CheckExact(string) || !utf8_of(string, &text) || !reserve(w, text.end - text.at))
        return false;
    w->is_ascii &= PyUnicode_IS_ASCII(string);
    memcpy(w->at, text.at, (size_t)(text.end - text.at));
    w->at += text.end - text.at;
    return true;
}

/* Write text that is written already: what follows a key, and the rows under it. */
static bool write_verbatim(Writer *w, PyObject *verbatim, Py_ssize_t margin)
{
    PyObject *head, *rows, *row;
    if (!PyArg_UnpackTuple(verbatim, "Verbatim", 2, 2, &head, &rows)) return false;
    bool ok = is_array(rows) && put_text(w, head);
    for (Py_ssize_t at = 0; ok && next_item(rows, &at, &row);)
        ok = new_line(w, margin + w->indent) && put_text(w, row);
    return ok;
}

/* Copy a key or a field's value that is surely bare, as most are, and give the end of the copy.
 * write_strings.c has the whole rule, for those that give NULL. */
static inline Py_ALWAYS_INLINE char *copy_bare(Writer *w, char *to, PyObject *string, bool is_key)
{
    if (!PyUnicode_IS_COMPACT_ASCII(string) || w->canonical) return NULL;
    const char *at = (const char *)((PyASCIIObject *)string + 1);
    Py_ssize_t size = PyUnicode_GET_LENGTH(string);
    Span text = {at, at + size};
    if (*at < '.' || at[size - 1] == ' ' || w->end - to - SLACK < size) return NULL;
    if (!is_key && (*at <= '9' ? is_number_like(text) : is_literal(text))) return NULL;
    unsigned kinds = is_key ? copy_lean(to, text, ':', '[') : copy_lean(to, text, '"', '"');
    return kinds & (UNSAFE | COLON | OPEN_BRACKET) ? NULL : to + size;
}

/* It keeps its place in `to`, since each byte that is stored might change `w` for all C knows. */
static inline Py_ALWAYS_INLINE bool write_field(Writer *w, PyObject *key, PyObject *value,
                                                Py_ssize_t margin)
{
    char *to = PyUnicode_CheckExact(key) ? copy_bare(w, w->at, key, true) : NULL;
    if (!to && !(write_key(w, key, false) && (to = w->at))) return false;
    memcpy(to, ": ", 2); /* Whatever is nested writes over it. */
    if (PyUnicode_CheckExact(value)) {
        char *end = copy_bare(w, to + 2, value, false);
        w->at = end ? end : to + 2;
        return end || write_string(w, value, FIELD_VALUE);
    }
    w->at = to;
    if (Py_IS_TYPE(value, w->verbatim)) return write_verbatim(w, value, margin);
    if (is_nested(w, value)) return write_nested(w, value, margin);
    w->at = to + 2;
    return write_other_scalar(w, value, FIELD_VALUE);
}

/* Rule out a keyed table by the first two values, at less cost than starting one. */
static inline bool may_be_keyed(PyObject *object, Py_ssize_t at, PyObject *first)
{
    PyObject *second;
    if (!PyDict_CheckExact(first)) return !is_built_in(first);
    if (!PyDict_GET_SIZE(first) || !PyDict_Next(object, &at, NULL, &second)) return false;
    if (!PyDict_CheckExact(second)) return !is_built_in(second);
    return PyDict_GET_SIZE(first) == PyDict_GET_SIZE(second);
}

/* Write an object as a keyed table, or else its fields at `margin`. PyDict_Next takes a sixth of
 * the time, so it is called once for each field and not again at the end. */
static bool write_object(Writer *w, PyObject *object, Py_ssize_t margin, Place place)
{
    PyObject *key, *value;
    Py_ssize_t at = 0, left = PyDict_GET_SIZE(object);
    if (!left) return place != AFTER_KEY || put_char(w, ':');
    PyDict_Next(object, &at, &key, &value);
    if (place != AFTER_HYPHEN && may_be_keyed(object, at, value)) {
        Outcome outcome = write_table(w, object, place == AT_ROOT ? w->indent : margin);
        if (outcome != NO_TABLE) return outcome == WRITTEN;
        at = 0; /* Python code may have run, and freed what was borrowed. */
        if (!PyDict_Next(object, &at, &key, &value)) return false;
    }
    if (place == AFTER_KEY && !(put_char(w, ':') && new_line(w, margin))) return false;
    while (write_field(w, key, value, margin)) {
        if (!--left) return true;
        if (!PyDict_Next(object, &at, &key, &value) || !new_line(w, margin)) return false;
    }
    return false;
}

static bool write_item(Writer *w, PyObject *item, Py_ssize_t margin)
{
    if (!new_line(w, margin) || !put(w, "- ")) return false;
    if (!is_nested(w, item)) return write_scalar(w, item, LIST_ITEM);
    PyObject *held = enter_nested(w, item);
    if (!held) return false;
    bool ok = true;
    if (!PyDict_CheckExact(held))
        ok = write_array(w, held, margin, false);
    else if (PyDict_GET_SIZE(held))
        ok = write_object(w, held, margin + w->indent, AFTER_HYPHEN);
    else
        w->at--; /* An empty object is the hyphen alone. */
    leave(&w->ancestors, held);
    return ok;
}

/* Write `length` items. Python code may have changed their number since it was written. */
bool write_items(Writer *w, PyObject *array, Py_ssize_t length, Py_ssize_t margin)
{
    PyObject *item;
    for (Py_ssize_t at = 0; at < length;)
        if (!next_item(array, &at, &item) || !write_item(w, item, margin)) return false;
    return true;
}

static bool is_inline(Writer *w, PyObject *array)
{
    PyObject *item;
    for (Py_ssize_t at = 0; next_item(array, &at, &item);)
        if (is_nested(w, item)) return false;
    return true;
}

static bool write_array(Writer *w, PyObject *array, Py_ssize_t margin, bool may_be_table)
{
    Outcome outcome = may_be_table ? write_table(w, array, margin + w->indent) : NO_TABLE;
    if (outcome != NO_TABLE) return outcome == WRITTEN;
    Py_ssize_t length = PySequence_Fast_GET_SIZE(array);
    if (!write_count(w, length, false) || !put_char(w, ':')) return false;
    if (!is_inline(w, array)) return write_items(w, array, length, margin + w->indent);
    int position = first_cell(w, length == 1, false);
    PyObject *item;
    for (Py_ssize_t at = 0; at < length; position = CELL)
        if (!next_item(array, &at, &item) || !put_char(w, at == 1 ? ' ' : w->delimiter) ||
            !write_scalar(w, item, position))
            return false;
    return true;
}

bool write_document(Writer *w, PyObject *value)
{
    if (Py_IS_TYPE(value, w->verbatim)) return write_verbatim(w, value, 0);
    if (!is_nested(w, value)) return write_scalar(w, value, ROOT_VALUE);
    if (class_form(&w->kinds, value) == FRAME) return write_frame(w, value, w->indent);
    PyObject *held = enter_nested(w, value);
    if (!held) return false;
    bool ok;
    if (PyDict_CheckExact(held)) {
        ok = write_object(w, held, 0, AT_ROOT);
    } else {
        ok = PySequence_Fast_GET_SIZE(held) ? write_array(w, held, 0, true) : put(w, "[]");
    }
    leave(&w->ancestors, held);
    return ok;
}
