/* The state of one encoding call, and the buffer of UTF-8 that it fills. */
#ifndef TOON_WRITER_H
#define TOON_WRITER_H

#include "direct.h"

/* Where a string stands. These are the flags of Position in quoting.py. */
enum {
    FIELD_VALUE = 0,
    NO_COLON = 1,
    NO_HASH = 2,
    NO_BOM = 4,
    IS_CELL = 8,
    MAY_BE_EMPTY = 16,
    LIST_ITEM = NO_COLON,
    ROOT_VALUE = NO_COLON | NO_HASH | NO_BOM,
    CELL = IS_CELL | MAY_BE_EMPTY,
};

typedef struct {
    char *start, *at, *end;
    Py_ssize_t limit; /* A text that grows longer is declined. */
    bool is_ascii;
    char delimiter;
    Py_ssize_t indent;
    bool canonical;
    bool escapes_separators;
    PyTypeObject *verbatim; /* The Verbatim of forms.py, where the value may hold one. */
    Fields fields;
    Ancestors ancestors;
    Kinds kinds;
    char first_block[2048];
} Writer;

/* buffer.c */
void open_writer(Writer *w, char delimiter, Py_ssize_t indent, bool canonical);
bool grow(Writer *w, Py_ssize_t more);
PyObject *text_of(Writer *w);
void close_writer(Writer *w);

/* write_scalars.c */
bool write_other_scalar(Writer *w, PyObject *value, int position);

/* write_strings.c */
bool write_key(Writer *w, PyObject *key, bool is_field_name);
bool write_string(Writer *w, PyObject *string, int position);
bool write_json_string(Writer *w, PyObject *string);

/* write_frames.c */
bool write_frame(Writer *w, PyObject *frame, Py_ssize_t margin);

/* write_tables.c */
typedef enum { WRITTEN, NO_TABLE, DECLINED } Outcome;
bool write_count(Writer *w, Py_ssize_t count, bool keyed);
Outcome write_table(Writer *w, PyObject *records, Py_ssize_t margin);
bool write_rows(Writer *w, PyObject *model, PyObject *records, Py_ssize_t margin);

/* encode.c */
bool write_document(Writer *w, PyObject *value);
bool write_items(Writer *w, PyObject *array, Py_ssize_t length, Py_ssize_t margin);

/* write_json.c */
bool write_json(Writer *w, PyObject *value);

/* Each reservation leaves this much to spare, for punctuation and for copies of fixed size. */
#define SLACK 64

static inline bool reserve(Writer *w, Py_ssize_t size)
{
    return w->end - w->at - SLACK >= size || grow(w, size);
}

static inline bool put(Writer *w, const char *word)
{
    size_t size = strlen(word);
    if (!reserve(w, (Py_ssize_t)size)) return false;
    memcpy(w->at, word, size);
    w->at += size;
    return true;
}

static inline bool put_char(Writer *w, char c)
{
    if (!reserve(w, 1)) return false;
    *w->at++ = c;
    return true;
}

static inline bool new_line(Writer *w, Py_ssize_t margin)
{
    if (!reserve(w, margin)) return false;
    char *at = w->at;
    *at++ = '\n';
    if (margin <= 32)
        memset(at, ' ', 32);
    else
        memset(at, ' ', (size_t)margin);
    w->at = at + margin;
    return true;
}

static inline bool write_scalar(Writer *w, PyObject *value, int position)
{
    if (PyUnicode_CheckExact(value)) return write_string(w, value, position);
    return write_other_scalar(w, value, position);
}

static inline bool is_object(Writer *w, PyObject *value)
{
    return PyDict_CheckExact(value) || class_form(&w->kinds, value) == RECORD;
}

static inline bool is_nested(Writer *w, PyObject *value)
{
    return is_container(value) || class_form(&w->kinds, value) >= RECORD;
}

/* Like `hold`, but a record gives a dict of its fields. */
static inline PyObject *hold_members(Writer *w, PyObject *value)
{
    if (class_form(&w->kinds, value) != RECORD) return hold(value);
    return record_as_dict(kind_of(&w->kinds, value), value);
}

/* Like `enter`, for a container or a record. */
static inline PyObject *enter_nested(Writer *w, PyObject *value)
{
    PyObject *held = enter(&w->ancestors, value);
    if (!held || is_container(held)) return held;
    PyObject *members = class_form(&w->kinds, held) == RECORD ? hold_members(w, held) : NULL;
    Py_DECREF(held);
    if (!members) w->ancestors.count--;
    return members;
}

static inline int first_cell(const Writer *w, bool is_only, bool starts_line)
{
    return IS_CELL | (is_only || w->delimiter == '\t' ? 0 : MAY_BE_EMPTY) |
           (starts_line ? NO_COLON | NO_HASH : 0);
}

#endif
