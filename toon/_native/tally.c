/* count_keys and tally of tally.py, which turn records into columns. */
#include "native.h"

typedef struct {
    PyObject *key; /* The dict of places owns it. */
    Py_ssize_t count, next;
} Key;

/* A list in which each key stands after the one it first followed. The first entry has no key. */
typedef struct {
    Key *at;
    Py_ssize_t count, capacity;
    PyObject *places;
} Keys;

/* Return the place of a key, or 0 on failure. */
static Py_ssize_t place_of(Keys *keys, PyObject *key, Py_ssize_t previous)
{
    Py_ssize_t next = keys->at[previous].next;
    if (keys->at[next].key == key) return next; /* Records mostly share key objects and order. */
    PyObject *place = PyDict_GetItemWithError(keys->places, key);
    if (place) return PyLong_AsSsize_t(place);
    bool ok = make_room((void **)&keys->at, keys->count, &keys->capacity, sizeof(Key)) &&
              (place = PyLong_FromSsize_t(keys->count)) &&
              PyDict_SetItem(keys->places, key, place) == 0;
    Py_XDECREF(place);
    if (!ok) return 0;
    keys->at[keys->count] = (Key){key, 0, next};
    return keys->at[previous].next = keys->count++;
}

static bool add_record(Keys *keys, PyObject *record)
{
    PyObject *held = PyDict_CheckExact(record) ? hold(record) : NULL, *key, *value;
    bool ok = held;
    for (Py_ssize_t at = 0, place = 0; ok && PyDict_Next(held, &at, &key, &value);)
        if ((ok = PyUnicode_CheckExact(key) && (place = place_of(keys, key, place))))
            keys->at[place].count++;
    Py_XDECREF(held);
    return ok;
}

PyObject *count_keys(PyObject *records)
{
    Keys keys = {.places = PyDict_New()};
    PyObject *held = keys.places ? hold(records) : NULL, *record;
    bool ok = held && make_room((void **)&keys.at, 0, &keys.capacity, sizeof(Key));
    if (ok) keys.at[keys.count++] = (Key){0};
    for (Py_ssize_t at = 0; ok && next_item(held, &at, &record);) ok = add_record(&keys, record);
    PyObject *counts = ok ? PyDict_New() : NULL;
    for (Py_ssize_t at = 0; counts && (at = keys.at[at].next);) {
        PyObject *count = PyLong_FromSsize_t(keys.at[at].count);
        if (!count || PyDict_SetItem(counts, keys.at[at].key, count) < 0) Py_CLEAR(counts);
        Py_XDECREF(count);
    }
    PyMem_Free(keys.at);
    Py_XDECREF(keys.places);
    Py_XDECREF(held);
    return counts;
}

static PyObject *value_or(PyObject *record, PyObject *key, PyObject *empty)
{
    PyObject *value;
    if (!PyDict_CheckExact(record)) return NULL;
#ifdef Py_GIL_DISABLED
    PyDict_GetItemRef(record, key, &value);
#else
    value = Py_XNewRef(PyDict_GetItemWithError(record, key));
#endif
    return value || PyErr_Occurred() ? value : Py_NewRef(empty);
}

/* Return the column, and add the type of each cell to `kinds`. */
static PyObject *column_of(PyObject *records, PyObject *key, PyObject *empty, PyObject *kinds)
{
    PyObject *values = PySequence_List(records), *last = NULL;
    for (Py_ssize_t i = 0; values && i < PyList_GET_SIZE(values); i++) {
        PyObject *value = value_or(PyList_GET_ITEM(values, i), key, empty);
        if (value) Py_SETREF(PySequence_Fast_ITEMS(values)[i], value);
        PyObject *kind = value ? (PyObject *)Py_TYPE(value) : NULL;
        if (!kind || (kind != last && PySet_Add(kinds, last = kind) < 0)) Py_CLEAR(values);
    }
    return values;
}

static inline int are_alike(PyObject *one, PyObject *other)
{
    if (one == other || Py_TYPE(one) != Py_TYPE(other)) return one == other;
    if (is_container(one)) return !PyObject_Length(one) && !PyObject_Length(other);
    return PyObject_RichCompareBool(one, other, Py_EQ);
}

/* Return the only value that can fill most of the cells that are not empty; NULL on failure. */
static PyObject *elect(PyObject *values, PyObject *empty)
{
    PyObject *usual = empty, *value;
    for (Py_ssize_t at = 0, lead = 0; next_item(values, &at, &value);) {
        if (value == empty) continue;
        if (!lead) usual = value;
        int alike = are_alike(value, usual);
        if (alike < 0) return NULL;
        lead += alike ? 1 : -1;
    }
    return usual;
}

PyObject *tally(PyObject *records, PyObject *key, PyObject *empty)
{
    PyObject *kinds = PySet_New(NULL), *result = NULL, *value;
    PyObject *values = kinds ? column_of(records, key, empty, kinds) : NULL;
    PyObject *usual = values ? elect(values, empty) : NULL;
    PyObject *others = usual ? PySequence_List(values) : NULL;
    Py_ssize_t hits = 0;
    for (Py_ssize_t at = 0; others && next_item(values, &at, &value);) {
        int alike = are_alike(value, usual);
        if (alike < 0) Py_CLEAR(others);
        if (alike > 0) Py_SETREF(PySequence_Fast_ITEMS(others)[at - 1], Py_NewRef(empty));
        hits += alike;
    }
    if (others) result = Py_BuildValue("OOOnO", values, kinds, usual, hits, others);
    Py_XDECREF(others);
    Py_XDECREF(values);
    Py_XDECREF(kinds);
    return result;
}
