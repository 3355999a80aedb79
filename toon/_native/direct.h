/* The types that are not plain, but that the accelerator reads for itself.
 *
 * Asking Python about a type, and reading such a value, may run Python code, and that may change
 * any container. So whoever goes on using a borrowed reference after one of these calls holds it.
 * The value that a call is given is safe until that call's result has been used.
 */
#ifndef TOON_DIRECT_H
#define TOON_DIRECT_H

#include "native.h"

/* The scalars come first. */
typedef enum { UNKNOWN, DATETIME, DATE, TIME, UUID, DECIMAL, ENUM, RECORD, FRAME } Form;

typedef struct {
    PyTypeObject *type;
    Form form;
    PyObject *detail; /* The attribute to read of a scalar, a record's names, a frame's reader. */
    PyObject *sample; /* The value that was asked about, so that it outlives the question. */
} Kind;

/* What one call has learned. Types past the last place are unknown. */
typedef struct {
    PyObject *direct_form; /* The function in direct.py, or NULL for no such types at all. */
    PyObject *zone;        /* The last fixed time zone, and its offset in seconds. */
    int offset, count;
    Kind known[32];
} Kinds;

#define LONGEST_TEXT 48

/* direct.c */
void open_kinds(Kinds *kinds, PyObject *direct_form);
void close_kinds(Kinds *kinds);
const Kind *learn_kind(Kinds *kinds, PyObject *value);
PyObject *attribute(PyObject *value, PyObject *name);
PyObject *record_as_dict(const Kind *kind, PyObject *record);
char *spell(Kinds *kinds, const Kind *kind, PyObject *value, char *to);

/* times.c */
char *spell_time(Kinds *kinds, const Kind *kind, PyObject *value, char *to);
PyObject *iso_times(PyObject *ticks, int64_t per_second, bool is_utc);

/* convert.c */
PyObject *convert_members(PyObject *container, Py_ssize_t start, PyObject *const *args);

static inline const Kind *kind_of(Kinds *kinds, PyObject *value)
{
    for (int i = 0; i < kinds->count; i++)
        if (kinds->known[i].type == Py_TYPE(value)) return &kinds->known[i];
    return learn_kind(kinds, value);
}

static inline bool is_built_in(PyObject *value)
{
    unsigned long built_in = Py_TPFLAGS_UNICODE_SUBCLASS | Py_TPFLAGS_LONG_SUBCLASS |
                             Py_TPFLAGS_DICT_SUBCLASS | Py_TPFLAGS_LIST_SUBCLASS |
                             Py_TPFLAGS_TUPLE_SUBCLASS;
    return Py_TYPE(value)->tp_flags & built_in || PyFloat_CheckExact(value) || value == Py_None;
}

/* Give a value's form, with no lookup for JSON's own types. */
static inline Form class_form(Kinds *kinds, PyObject *value)
{
    return is_built_in(value) ? UNKNOWN : kind_of(kinds, value)->form;
}

/* Python will meet the same error again, and knows the place. */
static inline void decline_error(void)
{
    if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_Exception)) PyErr_Clear();
}

static inline PyObject *ascii_string(const char *start, const char *end)
{
    PyObject *string = PyUnicode_New(end - start, 127);
    if (string) memcpy(PyUnicode_DATA(string), start, (size_t)(end - start));
    return string;
}

#endif
