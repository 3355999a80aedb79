/* Learning each type's form, and reading its values as the converters of converters.py do. */
#include "direct.h"

void open_kinds(Kinds *kinds, PyObject *direct_form)
{
    kinds->direct_form = direct_form;
    kinds->zone = NULL;
    kinds->count = 0;
}

void close_kinds(Kinds *kinds)
{
    while (kinds->count) {
        Kind *kind = &kinds->known[--kinds->count];
        Py_DECREF(kind->type);
        Py_XDECREF(kind->detail);
        Py_DECREF(kind->sample);
    }
    Py_CLEAR(kinds->zone);
}

/* These are known by name, so that neither side need import their module. */
static Form built_in_form(PyTypeObject *type)
{
    if (type->tp_flags & Py_TPFLAGS_HEAPTYPE) return UNKNOWN;
    if (!strcmp(type->tp_name, "datetime.datetime")) return DATETIME;
    if (!strcmp(type->tp_name, "datetime.date")) return DATE;
    return strcmp(type->tp_name, "datetime.time") ? UNKNOWN : TIME;
}

static Form answered_form(PyObject *answer)
{
    if (PyTuple_CheckExact(answer)) return RECORD;
    if (!PyUnicode_CheckExact(answer)) return PyCallable_Check(answer) ? FRAME : UNKNOWN;
    return PyUnicode_CompareWithASCIIString(answer, "int") ? ENUM : UUID;
}

const Kind *learn_kind(Kinds *kinds, PyObject *value)
{
    static const Kind unknown = {0};
    if (!kinds->direct_form || kinds->count == (int)Py_ARRAY_LENGTH(kinds->known) ||
        PyErr_Occurred())
        return &unknown;
    Kind *kind = &kinds->known[kinds->count++];
    PyObject *type = Py_NewRef(Py_TYPE(value));
    *kind = (Kind){(PyTypeObject *)type, built_in_form(Py_TYPE(value)), NULL, Py_NewRef(value)};
    if (kind->form != UNKNOWN) {
        kind->detail = PyUnicode_InternFromString("utcoffset");
    } else if ((kind->detail = PyObject_CallOneArg(kinds->direct_form, type))) {
        kind->form = answered_form(kind->detail);
    }
    if (!kind->detail) kind->form = UNKNOWN;
    decline_error();
    return kind;
}

PyObject *attribute(PyObject *value, PyObject *name)
{
    Py_INCREF(value);
    PyObject *found = PyObject_GetAttr(value, name);
    Py_DECREF(value);
    if (!found) decline_error();
    return found;
}

PyObject *record_as_dict(const Kind *kind, PyObject *record)
{
    Py_INCREF(record);
    PyObject *dict = PyDict_New(), *name;
    for (Py_ssize_t at = 0; dict && next_item(kind->detail, &at, &name);) {
        PyObject *value = attribute(record, name);
        if (!value || PyDict_SetItem(dict, name, value) < 0) Py_CLEAR(dict);
        Py_XDECREF(value);
    }
    Py_DECREF(record);
    return dict;
}

static char *spell_uuid(PyObject *number, char *to)
{
    PyObject *shift = PyLong_FromLong(64);
    PyObject *high = shift && PyLong_CheckExact(number) ? PyNumber_Rshift(number, shift) : NULL;
    Py_XDECREF(shift);
    if (!high) return NULL;
    uint64_t halves[] = {PyLong_AsUnsignedLongLongMask(high), PyLong_AsUnsignedLongLongMask(number)};
    Py_DECREF(high);
    for (int i = 0; i < 32; i++) {
        if (i >= 8 && i <= 20 && i % 4 == 0) *to++ = '-';
        *to++ = "0123456789abcdef"[halves[i / 16] >> (60 - i % 16 * 4) & 15];
    }
    return to;
}

/* Spell a date, a time or a UUID in at most LONGEST_TEXT bytes, and return their end. */
char *spell(Kinds *kinds, const Kind *kind, PyObject *value, char *to)
{
    if (kind->form == DATETIME || kind->form == DATE || kind->form == TIME)
        return spell_time(kinds, kind, value, to);
    PyObject *number = kind->form == UUID ? attribute(value, kind->detail) : NULL;
    char *end = number ? spell_uuid(number, to) : NULL;
    Py_XDECREF(number);
    return end;
}
