/* What every file of the accelerator shares.
 *
 * The accelerator handles plain, valid data and declines the rest, so that Python can convert
 * it or word the error. A function that returns false or NULL has declined, unless it also
 * set an exception. Each function has the name of the Python rule that it must agree with.
 */
#ifndef TOON_NATIVE_H
#define TOON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define MAX_DEPTH 200

/* A run of UTF-8 that is borrowed from a string. */
typedef struct {
    const char *at, *end;
} Span;

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

static inline bool is_empty(Span text) { return text.at == text.end; }

static inline bool span_is(Span text, const char *word)
{
    size_t size = strlen(word);
    return (size_t)(text.end - text.at) == size && memcmp(text.at, word, size) == 0;
}

static inline bool starts_with_bom(Span text)
{
    return text.end - text.at >= 3 && memcmp(text.at, "\xEF\xBB\xBF", 3) == 0;
}

/* Turn a ValueError, which Python will raise again in better words, into a decline. */
static inline void decline_value_error(void)
{
    if (PyErr_ExceptionMatches(PyExc_ValueError)) PyErr_Clear();
}

/* Borrow a string's UTF-8. A lone surrogate has none. */
static inline bool utf8_of(PyObject *string, Span *text)
{
    Py_ssize_t size;
    if (PyUnicode_IS_COMPACT_ASCII(string)) {
        text->at = PyUnicode_DATA(string);
        size = PyUnicode_GET_LENGTH(string);
    } else if (!(text->at = PyUnicode_AsUTF8AndSize(string, &size))) {
        decline_value_error();
        return false;
    }
    text->end = text->at + size;
    return true;
}

static inline bool is_array(PyObject *value)
{
    return PyList_CheckExact(value) || PyTuple_CheckExact(value);
}

static inline bool is_container(PyObject *value)
{
    return PyDict_CheckExact(value) || is_array(value);
}

/* Return a reference to a container whose members are safe to borrow. Without the GIL,
 * another thread could free them at any moment, so it is a private copy there. */
static inline PyObject *hold(PyObject *container)
{
#ifdef Py_GIL_DISABLED
    if (PyDict_CheckExact(container)) return PyDict_Copy(container);
    if (PyList_CheckExact(container)) return PyList_AsTuple(container);
#endif
    return Py_NewRef(container);
}

/* Step through a held array, as PyDict_Next steps through a dict. */
static inline bool next_item(PyObject *array, Py_ssize_t *index, PyObject **item)
{
    if (*index >= PySequence_Fast_GET_SIZE(array)) return false;
    *item = PySequence_Fast_GET_ITEM(array, *index);
    ++*index;
    return true;
}

/* Step through the members of a held array or object. An array leaves `key` alone. */
static inline bool next_member(PyObject *held, Py_ssize_t *at, PyObject **key, PyObject **item)
{
    return PyDict_CheckExact(held) ? PyDict_Next(held, at, key, item) : next_item(held, at, item);
}

/* Make room for one more item in a growing array that holds `count`. */
static inline bool make_room(void **items, Py_ssize_t count, Py_ssize_t *capacity, size_t size)
{
    if (count < *capacity) return true;
    void *grown = PyMem_Realloc(*items, (size_t)(*capacity * 2 + 16) * size);
    if (!grown) return PyErr_NoMemory();
    *items = grown;
    *capacity = *capacity * 2 + 16;
    return true;
}

/* The containers around the value at hand. */
typedef struct {
    int count;
    PyObject *containers[MAX_DEPTH];
} Ancestors;

/* Step into a container and hold it. Decline nesting past the limit, and a cycle. A walk goes
 * round a cycle again and again, so it soon meets the container that is half as deep. */
static inline PyObject *enter(Ancestors *ancestors, PyObject *container)
{
    if (ancestors->count == MAX_DEPTH) return NULL;
    int half = (ancestors->count - 1) / 2;
    if (ancestors->count && ancestors->containers[half] == container) return NULL;
    PyObject *held = hold(container);
    if (held) ancestors->containers[ancestors->count++] = container;
    return held;
}

static inline void leave(Ancestors *ancestors, PyObject *held)
{
    ancestors->count--;
    Py_DECREF(held);
}

/* A table's fields in header order. The first stands for the row, and has no name. */
typedef struct {
    PyObject *name;
    Py_ssize_t width; /* The fields directly in this group; 0 for a leaf. */
    PyObject *blank;  /* When reading: a dict with the group's keys, to copy for each row. */
} Field;

typedef struct {
    Field *at;
    Py_ssize_t count, capacity;
} Fields;

/* census.c */
PyObject *survey(PyObject *root, PyObject *own_keys);

/* estimate.c: the tokens of a text, in hundredths. */
int64_t price_text(Span text);

/* fields.c */
bool add_field(Fields *fields, PyObject *name);
void clear_fields(Fields *fields);
void free_fields(Fields *fields);

/* floats.c */
#define LONGEST_FLOAT 40
extern const char DIGIT_PAIRS[];
char *write_digits(char *to, uint64_t number);
char *write_fraction(char *to, double value);
bool decimal_to_double(uint64_t digits, Py_ssize_t exponent, double *value);

/* loose.c */
Py_ssize_t count_loose(PyObject *value, int levels);

/* plain.c */
bool is_plain(PyObject *value, int depth);

/* tally.c */
PyObject *count_keys(PyObject *records);
PyObject *tally(PyObject *records, PyObject *key, PyObject *empty);

#endif
