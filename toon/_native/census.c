/* The survey of census.py: the values that plain data repeats, and what each costs. */
#include "native.h"

#define LONG_STRING 12
#define MEMBER_COST 2

/* A distinct key or value. */
typedef struct {
    PyObject *value;
    size_t hash;
    bool is_key, is_own_key;
    Py_ssize_t first, count; /* A container's keys and members, among the survey's parts. */
    Py_ssize_t uses, outer_uses, place;
} Seen;

typedef struct {
    Py_ssize_t *at, count, capacity;
} Indexes;

typedef struct {
    Seen *seen;        /* It owns its values. Each stands after its members. */
    Py_ssize_t *slots; /* A hash table of indexes into `seen`, plus 1. It is at most half full. */
    Py_ssize_t count, capacity;
    Indexes parts;
    Indexes open; /* The keys and members of the containers that are being visited. */
    PyObject *own_keys;
} Survey;

static inline bool add(Indexes *list, Py_ssize_t index)
{
    if (!make_room((void **)&list->at, list->count, &list->capacity, sizeof index)) return false;
    list->at[list->count++] = index;
    return true;
}

static inline size_t mix(size_t hash, size_t more)
{
    uint64_t mixed = (hash ^ more) * UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)(mixed ^ mixed >> 32);
}

static bool grow_table(Survey *s)
{
    Py_ssize_t capacity = s->capacity ? 2 * s->capacity : 256;
    Seen *seen = PyMem_Realloc(s->seen, (size_t)capacity * sizeof *seen);
    if (seen) s->seen = seen;
    PyMem_Free(s->slots);
    if (!(s->slots = seen ? PyMem_Calloc(2 * (size_t)capacity, sizeof *s->slots) : NULL))
        return PyErr_NoMemory();
    s->capacity = capacity;
    for (Py_ssize_t i = 0; i < s->count; i++) {
        size_t mask = 2 * (size_t)capacity - 1, slot = seen[i].hash & mask;
        while (s->slots[slot]) slot = (slot + 1) & mask;
        s->slots[slot] = i + 1;
    }
    return true;
}

/* The parts of a container that is `new` are the last open ones. */
static inline int is_same(const Survey *s, const Seen *old, const Seen *new)
{
    if (old->hash != new->hash || old->is_key != new->is_key) return 0;
    if (old->value == new->value && !is_container(old->value)) return 1;
    if (Py_TYPE(old->value) != Py_TYPE(new->value) || old->count != new->count) return 0;
    if (!is_container(old->value)) return PyObject_RichCompareBool(old->value, new->value, Py_EQ);
    return !new->count || !memcmp(s->parts.at + old->first, s->open.at + s->open.count - new->count,
                                  (size_t)new->count * sizeof *s->open.at);
}

/* Find a value, or else learn it. Its index takes the place of its parts among the open ones. */
static inline Py_ALWAYS_INLINE bool recall(Survey *s, Seen new)
{
    if (s->count == s->capacity && !grow_table(s)) return false;
    size_t mask = 2 * (size_t)s->capacity - 1, slot = new.hash & mask;
    for (int same; s->slots[slot]; slot = (slot + 1) & mask) {
        if ((same = is_same(s, &s->seen[s->slots[slot] - 1], &new)) < 0) return false;
        if (same) break;
    }
    s->open.count -= new.count;
    if (!s->slots[slot]) {
        new.first = s->parts.count;
        for (Py_ssize_t i = 0; i < new.count; i++)
            if (!add(&s->parts, s->open.at[s->open.count + i])) return false;
        new.is_own_key = new.is_key && PySet_Contains(s->own_keys, new.value) == 1;
        Py_INCREF(new.value);
        s->seen[s->count++] = new;
        s->slots[slot] = s->count;
    }
    return add(&s->open, s->slots[slot] - 1);
}

static bool visit_scalar(Survey *s, PyObject *value, bool is_key)
{
    Py_hash_t hash = PyObject_Hash(value);
    return hash != -1 &&
           recall(s, (Seen){.value = value, .hash = mix(is_key, (size_t)hash), .is_key = is_key});
}

/* Put a member's first equal in its place, in a copy that is made when it is first needed. */
static bool replace(PyObject **copy, PyObject *held, PyObject *key, Py_ssize_t at, PyObject *item)
{
    if (!*copy && !(*copy = key ? PyDict_Copy(held) : PySequence_List(held))) return false;
    if (key) return PyDict_SetItem(*copy, key, item) == 0;
    return PyList_SetItem(*copy, at, Py_NewRef(item)) == 0;
}

static bool visit(Survey *s, PyObject *container, int depth)
{
    PyObject *held = depth < MAX_DEPTH ? hold(container) : NULL, *copy = NULL, *key = NULL, *item;
    bool ok = held && (!PyTuple_CheckExact(held) || (copy = PySequence_List(held)));
    Py_ssize_t start = s->open.count;
    for (Py_ssize_t at = 0; ok && next_member(held, &at, &key, &item);) {
        Py_INCREF(item); /* Hashing a Decimal may run Python code, and so other threads. */
        Py_XINCREF(key);
        ok = !key || (PyUnicode_CheckExact(key) && visit_scalar(s, key, true));
        if (!is_container(item)) {
            ok = ok && visit_scalar(s, item, false);
        } else if ((ok = ok && visit(s, item, depth + 1))) {
            PyObject *first = s->seen[s->open.at[s->open.count - 1]].value;
            ok = first == item || replace(&copy, held, key, at - 1, first);
        }
        Py_XDECREF(key);
        Py_DECREF(item);
    }
    Seen new = {.value = copy ? copy : held, .count = s->open.count - start};
    for (Py_ssize_t i = start; i < s->open.count; i++)
        new.hash = mix(new.hash + 1, (size_t)s->open.at[i]);
    ok = ok && recall(s, new);
    Py_XDECREF(copy);
    Py_XDECREF(held);
    return ok;
}

/* Tell whether a container's part counts on its own: a container, or a string to be named. */
static inline bool is_node(const Survey *s, const Seen *container, Py_ssize_t part)
{
    const Py_ssize_t *index = &s->parts.at[container->first + part];
    const Seen *item = &s->seen[*index];
    if (!PyUnicode_CheckExact(item->value)) return is_container(item->value);
    return !item->is_key && PyUnicode_GET_LENGTH(item->value) >= LONG_STRING &&
           !(part && s->seen[index[-1]].is_own_key);
}

static void count_uses(Survey *s)
{
    s->seen[s->count - 1].uses = 1;
    for (Py_ssize_t at = s->count; at--;) {
        const Seen *container = &s->seen[at];
        for (Py_ssize_t i = 0; i < container->count; i++) {
            if (!is_node(s, container, i)) continue;
            Seen *member = &s->seen[s->parts.at[container->first + i]];
            member->uses += container->uses;
            member->outer_uses += container->uses == 1;
        }
    }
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

/* Append a new reference, or the failure to make one. */
static bool append(PyObject *list, PyObject *item)
{
    bool ok = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return ok;
}

enum { ROOT, NODES, MEMBERS, OWN_COSTS, OUTER_USES, LONE_STRINGS, RESULTS };

static bool report_repeat(Survey *s, Seen *node, PyObject *const *lists)
{
    double cost = is_container(node->value) ? 1 : scalar_cost(node->value);
    PyObject *members = PyList_New(0);
    for (Py_ssize_t i = 0; members && i < node->count; i++) {
        const Seen *part = &s->seen[s->parts.at[node->first + i]];
        cost += part->is_key ? MEMBER_COST : !PyDict_CheckExact(node->value);
        if (!is_node(s, node, i))
            cost += scalar_cost(part->value);
        else if (!append(members, PyLong_FromSsize_t(part->place)))
            Py_CLEAR(members);
    }
    node->place = PyList_GET_SIZE(lists[NODES]);
    return append(lists[MEMBERS], members) && append(lists[NODES], Py_NewRef(node->value)) &&
           append(lists[OWN_COSTS], PyFloat_FromDouble(cost)) &&
           append(lists[OUTER_USES], PyLong_FromSsize_t(node->outer_uses));
}

static PyObject *report(Survey *s)
{
    PyObject *result = PyTuple_New(RESULTS);
    if (!result) return NULL;
    PyObject **lists = PySequence_Fast_ITEMS(result);
    bool ok = (lists[ROOT] = Py_NewRef(s->seen[s->count - 1].value));
    for (int i = NODES; i < RESULTS; i++) ok = ok && (lists[i] = PyList_New(0));
    for (Seen *node = s->seen; ok && node < s->seen + s->count; node++) {
        if (node->uses > 1)
            ok = report_repeat(s, node, lists);
        else if (node->uses && PyUnicode_CheckExact(node->value))
            ok = PyList_Append(lists[LONE_STRINGS], node->value) == 0;
    }
    if (!ok || PyErr_Occurred()) Py_CLEAR(result);
    return result;
}

PyObject *survey(PyObject *root, PyObject *own_keys)
{
    Survey s = {.own_keys = own_keys};
    bool ok = visit(&s, root, 0);
    if (ok) count_uses(&s);
    PyObject *result = ok ? report(&s) : NULL;
    for (Py_ssize_t i = 0; i < s.count; i++) Py_DECREF(s.seen[i].value);
    PyMem_Free(s.seen);
    PyMem_Free(s.slots);
    PyMem_Free(s.parts.at);
    PyMem_Free(s.open.at);
    return result;
}
