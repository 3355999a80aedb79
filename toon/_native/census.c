/* The survey of census.py: the distinct values of plain data, and what each costs. */
#include "native.h"

#define LONG_STRING 12
#define MEMBER_COST 2

/* A distinct value. Its place is among the nodes, or -1 for a short scalar. */
typedef struct {
    PyObject *value;
    Py_ssize_t place;
    double cost;
    bool is_own_key;
} Seen;

typedef struct {
    Seen *at;
    Py_ssize_t count, capacity;
} Seens;

enum { KEYS, STRINGS, INTS, CONTAINERS, OTHERS, TABLES };

typedef struct {
    PyObject *known[TABLES]; /* From a value, or its signature, to its index in `seen`. */
    Seens seen;              /* It owns its values. */
    Seens open;              /* The keys and members of the containers that are being visited. */
    PyObject *own_keys, *nodes, *members, *costs;
} Survey;

static bool add(Seens *list, Seen seen)
{
    if (list->count == list->capacity) {
        Seen *grown = PyMem_Realloc(list->at, (size_t)(list->capacity * 2 + 64) * sizeof seen);
        if (!grown) {
            PyErr_NoMemory();
            return false;
        }
        list->at = grown;
        list->capacity = list->capacity * 2 + 64;
    }
    list->at[list->count++] = seen;
    return true;
}

/* Append a new reference, or the failure to make one. */
static bool append(PyObject *list, PyObject *item)
{
    bool ok = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return ok;
}

/* If `key` is known, put its value among the open ones. */
static bool recall(Survey *s, int table, PyObject *key)
{
    PyObject *index = PyDict_GetItemWithError(s->known[table], key);
    return index && add(&s->open, s->seen.at[PyLong_AsSsize_t(index)]);
}

/* Do so for a new value. With a list of `members`, it is a node. */
static bool learn(Survey *s, int table, PyObject *key, Seen seen, PyObject *members)
{
    seen.place = members ? PyList_GET_SIZE(s->nodes) : -1;
    PyObject *index = PyLong_FromSsize_t(s->seen.count);
    bool ok = index && PyDict_SetItem(s->known[table], key, index) == 0 && add(&s->seen, seen);
    Py_XDECREF(index);
    if (!ok) return false;
    Py_INCREF(seen.value);
    return add(&s->open, seen) &&
           (!members || (PyList_Append(s->nodes, seen.value) == 0 &&
                         PyList_Append(s->members, members) == 0 &&
                         append(s->costs, PyFloat_FromDouble(seen.cost))));
}

static double scalar_cost(PyObject *value)
{
    Span text;
    if (PyUnicode_Check(value) && utf8_of(value, &text)) {
        int64_t tokens = (price_text(text) + 50) / 100;
        return is_empty(text) ? 0 : tokens ? (double)tokens : 1;
    }
    if (!PyLong_CheckExact(value)) return value == Py_None || PyBool_Check(value) ? 1 : 4;
    int overflow, tokens = 1;
    long long rest = PyLong_AsLongLongAndOverflow(value, &overflow);
    while (rest /= 1000) tokens++;
    return overflow ? 7 : tokens;
}

static bool visit_scalar(Survey *s, PyObject *value, int table)
{
    if (value == Py_None || PyBool_Check(value)) return add(&s->open, (Seen){value, -1, 1, false});
    PyObject *key = table == OTHERS ? PyTuple_Pack(2, Py_TYPE(value), value) : Py_NewRef(value);
    bool ok = key && recall(s, table, key);
    if (!ok && !PyErr_Occurred()) {
        Seen seen = {value, -1, scalar_cost(value), false};
        bool is_long = table == STRINGS && PyUnicode_GET_LENGTH(value) >= LONG_STRING;
        seen.is_own_key = table == KEYS && PySet_Contains(s->own_keys, value) == 1;
        PyObject *members = is_long ? PyList_New(0) : NULL;
        ok = !PyErr_Occurred() && learn(s, table, key, seen, members);
        Py_XDECREF(members);
    }
    Py_XDECREF(key);
    return ok;
}

/* Make the node for the `count` keys and members that have just been closed. */
static bool learn_container(Survey *s, PyObject *signature, Py_ssize_t count, bool is_object)
{
    Seen seen = {is_object ? PyDict_New() : PyList_New(0), -1, 1, false};
    PyObject *members = PyList_New(0);
    bool ok = seen.value && members;
    for (Py_ssize_t i = is_object; ok && i < count; i += 1 + is_object) {
        const Seen *item = &s->open.at[s->open.count + i], *key = is_object ? item - 1 : NULL;
        ok = (key ? PyDict_SetItem(seen.value, key->value, item->value)
                  : PyList_Append(seen.value, item->value)) == 0;
        seen.cost += key ? key->cost + MEMBER_COST : 1;
        if (item->place < 0 || (key && key->is_own_key && PyUnicode_CheckExact(item->value)))
            seen.cost += item->cost;
        else
            ok = ok && append(members, PyLong_FromSsize_t(item->place));
    }
    ok = ok && learn(s, CONTAINERS, signature, seen, members);
    Py_XDECREF(seen.value);
    Py_XDECREF(members);
    return ok;
}

static bool visit(Survey *s, PyObject *value, int depth)
{
    if (PyUnicode_CheckExact(value)) return visit_scalar(s, value, STRINGS);
    if (!is_container(value))
        return visit_scalar(s, value, PyLong_CheckExact(value) ? INTS : OTHERS);
    PyObject *held = depth < MAX_DEPTH ? hold(value) : NULL, *key, *item;
    bool ok = held, is_object = PyDict_CheckExact(value);
    Py_ssize_t start = s->open.count;
    for (Py_ssize_t at = 0; ok && next_member(held, &at, &key, &item);) {
        Py_INCREF(item); /* Hashing a Decimal may run Python code, and so other threads. */
        ok = (!is_object || (PyUnicode_CheckExact(key) && visit_scalar(s, key, KEYS))) &&
             visit(s, item, depth + 1);
        Py_DECREF(item);
    }
    Py_XDECREF(held);
    /* Equal members are one object by now, so their addresses tell equal containers. */
    Py_ssize_t count = s->open.count - start, width = sizeof(PyObject *);
    PyObject *signature = ok ? PyBytes_FromStringAndSize(NULL, count * width + is_object) : NULL;
    if (!signature) return false;
    char *bytes = PyBytes_AS_STRING(signature);
    for (Py_ssize_t i = 0; i < count; i++)
        memcpy(bytes + i * width, &s->open.at[start + i].value, (size_t)width);
    bytes[count * width] = 0;
    s->open.count = start;
    ok = recall(s, CONTAINERS, signature) ||
         (!PyErr_Occurred() && learn_container(s, signature, count, is_object));
    Py_DECREF(signature);
    return ok;
}

PyObject *survey(PyObject *root, PyObject *own_keys)
{
    Survey s = {.own_keys = own_keys};
    bool ok = (s.nodes = PyList_New(0)) && (s.members = PyList_New(0)) && (s.costs = PyList_New(0));
    for (int i = 0; i < TABLES; i++) ok = ok && (s.known[i] = PyDict_New());
    ok = ok && visit(&s, root, 0);
    PyObject *result = ok ? PyTuple_Pack(4, s.open.at[0].value, s.nodes, s.members, s.costs) : NULL;
    for (int i = 0; i < TABLES; i++) Py_XDECREF(s.known[i]);
    for (Py_ssize_t i = 0; i < s.seen.count; i++) Py_DECREF(s.seen.at[i].value);
    Py_XDECREF(s.nodes);
    Py_XDECREF(s.members);
    Py_XDECREF(s.costs);
    PyMem_Free(s.seen.at);
    PyMem_Free(s.open.at);
    return result;
}
