/* The state of one decoding call. It reads strict TOON only. */
#ifndef TOON_READER_H
#define TOON_READER_H

#include "native.h"

enum {
    END = -1,     /* The depth of the line after the last, which closes every scope. */
    INVALID = -2, /* The depth of a badly indented line. It too closes them, and is not END. */
};

typedef struct {
    Py_ssize_t depth;
    Span text;
    bool follows_blank;
} Line;

#define FREE_VALUES 1000000
#define MOST_CACHED 1024

typedef struct {
    Span rest; /* What follows the current line. */
    Line line;
    Py_ssize_t indent; /* 0 until the first indented line sets it. */
    bool in_array;
    bool is_ascii;
    PyObject *parse_float, *parse_int; /* Borrowed, or NULL. */
    int64_t values_left;               /* Of those that the text does not spell out. */
    Fields fields;
    /* The elements of the open arrays. A list is made once its true length is known. */
    PyObject **stack;
    Py_ssize_t stacked, capacity;
    /* Recent short strings. Keys and categories repeat, and each is then made only once. */
    size_t cache_size;
    PyObject *cache[MOST_CACHED];
} Reader;

typedef struct {
    Py_ssize_t declared;
    bool keyed, has_fields;
    char delimiter;
    int levels;        /* Of objects in one row. */
    Py_ssize_t groups; /* The objects inside one row. */
    Span inline_values;
} Header;

/* reader.c */
bool open_reader(Reader *r, PyObject *text, Py_ssize_t indent);
bool set_options(Reader *r, PyObject *const *options);
bool count_values(Reader *r, Py_ssize_t times, int64_t values);
void close_reader(Reader *r);
void next_line(Reader *r);
bool grow_stack(Reader *r);
PyObject *pop_list(Reader *r, Py_ssize_t count);

/* read_scalars.c */
PyObject *read_scalar(Reader *r, Span token);
PyObject *read_cell(Reader *r, Span *row, char delimiter);
PyObject *read_key(Reader *r, Span token);

/* read_tables.c */
bool read_header(Reader *r, Span text, Header *header);
PyObject *read_record(Reader *r, Span row, char delimiter);
PyObject *read_cells(Reader *r, Span row, char delimiter);

/* read_stream.c */
PyObject *new_row_reader(PyObject *const *args);

/* decode.c */
PyObject *read_document(Reader *r);
PyObject *read_lone_item(Reader *r, Py_ssize_t depth, int level);

/* Take over a new reference, or the failure to make one. */
static inline bool push(Reader *r, PyObject *value)
{
    if (!value) return false;
    if (r->stacked == r->capacity && !grow_stack(r)) {
        Py_DECREF(value);
        return false;
    }
    r->stack[r->stacked++] = value;
    return true;
}

static inline PyObject *or_null(PyObject *hook) { return hook == Py_None ? NULL : hook; }

static inline const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ') at++;
    return at;
}

static inline Span trim(Span text)
{
    text.at = skip_spaces(text.at, text.end);
    while (text.end > text.at && text.end[-1] == ' ') text.end--;
    return text;
}

/* Step over the quoted span that opens at `at`. An unclosed one runs to the end. */
static inline const char *skip_quoted(const char *at, const char *end)
{
    for (at++; at < end; at++) {
        if (*at == '"') return at + 1;
        if (*at == '\\' && ++at == end) break;
    }
    return end;
}

/* Find the first of two characters outside quotes, or the end. */
static inline const char *find_unquoted(Span text, char one, char other)
{
    const char *at = text.at;
    while (at < text.end && *at != one && *at != other)
        at = *at == '"' ? skip_quoted(at, text.end) : at + 1;
    return at;
}

/* Tell a row from a field: a row has no colon, or a delimiter before its first. */
static inline bool is_row(Span text, char delimiter)
{
    const char *stop = find_unquoted(text, delimiter, ':');
    return stop == text.end || *stop != ':';
}

#endif
