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

/* Each scalar's name, and what is read of it. Those of datetime are the names of its types, so
 * that neither side need import that module. The others are answers of direct_form. */
static const char *const SCALARS[RECORD][2] = {
    [DATETIME] = {"datetime.datetime", "utcoffset"},
    [DATE] = {"datetime.date", "utcoffset"},
    [TIME] = {"datetime.time", "utcoffset"},
    [UUID] = {"uuid", "int"},
    [DECIMAL] = {"decimal", "__str__"},
    [ENUM] = {"enum", "_value_"},
};

static bool name_scalar(Kind *kind, const char *name, Form first, Form last)
{
    for (Form form = first; name && form <= last; form++) {
        if (strcmp(name, SCALARS[form][0])) continue;
        kind->detail = PyUnicode_InternFromString(SCALARS[form][1]);
        kind->form = kind->detail ? form : UNKNOWN;
        return true;
    }
    return false;
}

static void ask_python(Kind *kind, PyObject *direct_form)
{
    PyObject *answer = PyObject_CallOneArg(direct_form, (PyObject *)kind->type);
    if (answer && PyUnicode_CheckExact(answer)) {
        name_scalar(kind, PyUnicode_AsUTF8(answer), UUID, ENUM);
        Py_DECREF(answer);
    } else if ((kind->detail = answer)) {
        kind->form = PyTuple_CheckExact(answer) ? RECORD : answer == Py_None ? UNKNOWN : FRAME;
    }
}

const Kind *learn_kind(Kinds *kinds, PyObject *value)
{
    static const Kind unknown = {0};
    bool is_full = kinds->count == (int)Py_ARRAY_LENGTH(kinds->known);
    if (!kinds->direct_form || is_full || PyErr_Occurred()) return &unknown;
    Kind *kind = &kinds->known[kinds->count++];
    PyTypeObject *type = (PyTypeObject *)Py_NewRef(Py_TYPE(value));
    *kind = (Kind){type, UNKNOWN, NULL, Py_NewRef(value)};
    if (type->tp_flags & Py_TPFLAGS_HEAPTYPE || !name_scalar(kind, type->tp_name, DATETIME, TIME))
        ask_python(kind, kinds->direct_form);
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
    uint64_t halves[] = {PyLong_AsUnsignedLongLongMask(high),
                         PyLong_AsUnsignedLongLongMask(number)};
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
