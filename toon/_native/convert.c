/* The normaliser's walk. It keeps the normaliser's own path and ancestors, so that it can hand
 * any value to Python, once and in its place. After an error both stay as they were there.
 *
 * A container that needs converting is copied first, so no hook can change what is being read.
 */
#include "direct.h"
#include <math.h>

#define SHORT_LIST 256

typedef struct {
    PyObject *value, *path, *ancestors; /* Those of the Normaliser. */
    Kinds kinds;
} Walk;

static bool convert_in_place(Walk *walk, PyObject *copy, Py_ssize_t start, bool *is_changed);

static PyObject *copy_of(PyObject *container)
{
    return PyDict_CheckExact(container) ? PyDict_Copy(container) : PySequence_List(container);
}

/* Convert a scalar that needs no Python, or decline. */
static PyObject *convert_scalar(Walk *walk, PyObject *value)
{
    if (PyFloat_CheckExact(value)) /* A finite one is plain, and the options decide on infinity. */
        return isnan(PyFloat_AS_DOUBLE(value)) ? Py_NewRef(Py_None) : NULL;
    if (is_container(value)) return NULL;
    const Kind *kind = kind_of(&walk->kinds, value);
    if (kind->form == ENUM) {
        PyObject *inner = attribute(value, kind->detail);
        if (inner && (is_container(inner) || !is_plain(inner, 0))) Py_CLEAR(inner);
        return inner;
    }
    char text[LONGEST_TEXT], *end = spell(&walk->kinds, kind, value, text);
    return end ? ascii_string(text, end) : NULL;
}

/* Copy a container, or a record as a dict. Decline one that Python has more to do for. */
static PyObject *opened(Walk *walk, PyObject *value)
{
    if (PyList_GET_SIZE(walk->path) >= MAX_DEPTH) return NULL;
    if (!is_container(value)) {
        const Kind *kind = kind_of(&walk->kinds, value);
        return kind->form == RECORD ? record_as_dict(kind, value) : NULL;
    }
    if (is_array(value) && PyObject_Length(value) > SHORT_LIST) return NULL; /* It may spool. */
    PyObject *copy = copy_of(value), *first, *key;
    Py_ssize_t at = 0;
    bool is_usual = copy;
    if (copy && PyDict_CheckExact(copy)) {
        while (is_usual && PyDict_Next(copy, &at, &key, NULL))
            is_usual = PyUnicode_CheckExact(key) && is_plain(key, 0);
    } else if (copy && next_item(copy, &at, &first)) { /* Models go to pydantic together. */
        is_usual = !(Py_TYPE(first)->tp_flags & Py_TPFLAGS_HEAPTYPE) ||
                   kind_of(&walk->kinds, first)->form != UNKNOWN;
    }
    if (!is_usual) Py_CLEAR(copy);
    return copy;
}

static PyObject *convert_value(Walk *walk, PyObject *value)
{
    PyObject *copy = opened(walk, value);
    if (!copy) return PyErr_Occurred() ? NULL : PyObject_CallOneArg(walk->value, value);
    PyObject *id = PyErr_Occurred() ? NULL : PyLong_FromVoidPtr(value);
    int is_cycle = id ? PySet_Contains(walk->ancestors, id) : -1;
    bool is_changed;
    if (is_cycle == 1)
        Py_SETREF(copy, PyObject_CallOneArg(walk->value, value));
    else if (is_cycle || PySet_Add(walk->ancestors, id) < 0 ||
             !convert_in_place(walk, copy, 0, &is_changed) ||
             PySet_Discard(walk->ancestors, id) < 0)
        Py_CLEAR(copy);
    Py_XDECREF(id);
    return copy;
}

/* Convert a member whose step is `key`, or else `index`. */
static PyObject *convert_member(Walk *walk, PyObject *value, PyObject *key, Py_ssize_t index)
{
    PyObject *plain = convert_scalar(walk, value);
    if (plain || PyErr_Occurred()) return plain;
    Py_ssize_t depth = PyList_GET_SIZE(walk->path);
    PyObject *step = key ? Py_NewRef(key) : PyLong_FromSsize_t(index);
    if (step && PyList_Append(walk->path, step) == 0) plain = convert_value(walk, value);
    Py_XDECREF(step);
    if (plain && PyList_SetSlice(walk->path, depth, depth + 1, NULL) < 0) Py_CLEAR(plain);
    return plain;
}

static bool convert_in_place(Walk *walk, PyObject *copy, Py_ssize_t start, bool *is_changed)
{
    int depth = (int)PyList_GET_SIZE(walk->path) + 1;
    PyObject *key = NULL, *item;
    for (Py_ssize_t at = 0; next_member(copy, &at, &key, &item);) {
        if (is_plain(item, depth)) continue;
        PyObject *plain = PyErr_Occurred() ? NULL : convert_member(walk, item, key, start + at - 1);
        if (!plain) return false;
        *is_changed = true;
        int status = key ? PyDict_SetItem(copy, key, plain) : PyList_SetItem(copy, at - 1, plain);
        if (key) Py_DECREF(plain);
        if (status < 0) return false;
    }
    return true;
}

/* `args` are the normaliser's value, path and ancestors, and direct_form. */
PyObject *convert_members(PyObject *container, Py_ssize_t start, PyObject *const *args)
{
    Walk walk;
    walk.value = args[0], walk.path = args[1], walk.ancestors = args[2];
    open_kinds(&walk.kinds, args[3]);
    bool is_changed = false;
    PyObject *copy = copy_of(container);
    if (copy && !convert_in_place(&walk, copy, start, &is_changed)) Py_CLEAR(copy);
    if (copy && !is_changed) Py_SETREF(copy, Py_NewRef(container));
    close_kinds(&walk.kinds);
    return copy;
}
