/* The forms of encoder.py. A `margin` is the indentation of the line that a value starts on. */
#include "writer.h"

static bool write_array(Writer *w, PyObject *array, Py_ssize_t margin, bool may_be_table);
static bool write_object(Writer *w, PyObject *object, Py_ssize_t margin, bool line_is_open);

/* Write what follows a key: an array, a keyed table, or a colon and nested fields. */
static bool write_container(Writer *w, PyObject *held, Py_ssize_t margin)
{
    if (!PyDict_CheckExact(held))
        return PySequence_Fast_GET_SIZE(held) ? write_array(w, held, margin, true) : put(w, ": []");
    Outcome outcome = write_table(w, held, margin + w->indent);
    if (outcome != NO_TABLE) return outcome == WRITTEN;
    return put_char(w, ':') && write_object(w, held, margin + w->indent, false);
}

static bool write_nested(Writer *w, PyObject *value, Py_ssize_t margin)
{
    if (class_form(&w->kinds, value) == FRAME) return write_frame(w, value, margin + w->indent);
    PyObject *held = enter_nested(w, value);
    if (!held) return false;
    bool ok = write_container(w, held, margin);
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

static bool write_object(Writer *w, PyObject *object, Py_ssize_t margin, bool line_is_open)
{
    PyObject *key, *value;
    for (Py_ssize_t at = 0; PyDict_Next(object, &at, &key, &value); line_is_open = false) {
        if (!(line_is_open || new_line(w, margin)) || !write_key(w, key, false)) return false;
        bool ok = PyUnicode_CheckExact(value) ? put(w, ": ") && write_string(w, value, FIELD_VALUE)
                  : Py_IS_TYPE(value, w->verbatim) ? write_verbatim(w, value, margin)
                  : is_nested(w, value) ? write_nested(w, value, margin)
                  : put(w, ": ") && write_other_scalar(w, value, FIELD_VALUE);
        if (!ok) return false;
    }
    return true;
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
        ok = write_object(w, held, margin + w->indent, true);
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

/* Like every line, the first starts with a newline, which the caller drops. */
bool write_document(Writer *w, PyObject *value)
{
    if (!new_line(w, 0)) return false;
    if (Py_IS_TYPE(value, w->verbatim)) return write_verbatim(w, value, 0);
    if (!is_nested(w, value)) return write_scalar(w, value, ROOT_VALUE);
    if (class_form(&w->kinds, value) == FRAME) return write_frame(w, value, w->indent);
    PyObject *held = enter_nested(w, value);
    if (!held) return false;
    bool ok;
    if (PyDict_CheckExact(held)) {
        Outcome outcome = write_table(w, held, w->indent);
        ok = outcome == NO_TABLE ? write_object(w, held, 0, true) : outcome == WRITTEN;
    } else {
        ok = PySequence_Fast_GET_SIZE(held) ? write_array(w, held, 0, true) : put(w, "[]");
    }
    leave(&w->ancestors, held);
    return ok;
}
