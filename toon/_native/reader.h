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

typedef struct Column Column;

typedef struct {
    Span rest; /* What follows the current line. */
    Line line;
    Py_ssize_t indent; /* 0 until the first indented line sets it. */
    bool in_array;
    bool is_ascii;
    PyObject *parse_float, *parse_int; /* Borrowed, or NULL. */
    int64_t values_left;               /* Of those that the text does not spell out. */
    int max_depth;
    Fields fields;
    /* For packed and dense text. */
    bool has_met_sign;
    bool unpacks;
    char sigil;            /* 0 unless the text is dense. */
    PyObject *definitions; /* A list, of name 1 and up. */
    PyObject *shared;      /* For the table on the current line. */
    struct {
        Column *at; /* The first stands for the row. */
        Py_ssize_t count, capacity;
    } columns;
    struct {
        char *at;
        Py_ssize_t size, capacity;
    } joined;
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
void close_reader(Reader *r);
void first_line(Reader *r);
void next_line(Reader *r);
bool grow_stack(Reader *r);
PyObject *pop_list(Reader *r, Py_ssize_t count);
void drop_to(Reader *r, Py_ssize_t stacked);

/* read_escapes.c */
PyObject *unescape(Span text, bool is_json);

/* read_scalars.c */
PyObject *key_string(Reader *r, Span text);
PyObject *value_string(Reader *r, Span text);
PyObject *unquote(Reader *r, Span token);
PyObject *take_number(Reader *r, Span *text);
PyObject *read_token(Reader *r, Span token);
PyObject *read_scalar(Reader *r, Span token);
PyObject *read_cell(Reader *r, Span *row, char delimiter);
PyObject *read_key(Reader *r, Span token);

/* read_tables.c */
bool read_count(Span *text, Py_ssize_t *count);
bool read_header(Reader *r, Span text, Header *header);
PyObject *read_record(Reader *r, Span row, char delimiter);
PyObject *read_cells(Reader *r, Span row, char delimiter);

/* read_stream.c */
PyObject *new_row_reader(PyObject *const *args);

/* decode.c */
PyObject *read_field_key(Reader *r, Span text, const char *end);
PyObject *read_root(Reader *r);
PyObject *read_document(Reader *r, PyObject *unpack);
PyObject *read_lone_item(Reader *r, Py_ssize_t depth, int level);

/* unpack.c, read_marks.c, read_records.c and read_names.c: for packed and dense text. */
PyObject *unpack_document(Reader *r);
int read_key_mark(Reader *r, PyObject **key);
PyObject *read_json_value(Reader *r, const char *at);
const char *read_shared(Reader *r, PyObject *key, const char *at);
bool read_columns(Reader *r);
void clear_columns(Reader *r);
PyObject *read_marked_record(Reader *r, Span row, char delimiter);
PyObject *read_name(Reader *r, Span text, int level);
PyObject *spelled_out(Reader *r, PyObject *string, int level);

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

/* Count how many of eight bytes come before a quote, a backslash or a control character. */
static inline int count_plain(const char *at)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t word = 0;
    for (int i = 0; i < 8; i++) word |= (uint64_t)(uint8_t)at[i] << 8 * i; /* It is one load. */
    uint64_t borrows = ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    uint64_t found = (borrows | (word - ones * ' ')) & ~word & ones << 7;
    return found ? (int)((((found - 1) & ~found & ones) * ones >> 56) - 1) : 8;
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

/* Find the bracket that opens a header or the colon of a field; NULL on a scalar line. */
static inline const char *end_of_key(Span text)
{
    const char *at = find_unquoted(text, ':', '[');
    return find_unquoted((Span){at, text.end}, ':', ':') < text.end ? at : NULL;
}

static inline bool take(Span *text, char expected)
{
    bool found = !is_empty(*text) && *text->at == expected;
    text->at += found;
    return found;
}

static inline bool take_word(Span *text, const char *word)
{
    size_t size = strlen(word);
    bool found = (size_t)(text->end - text->at) >= size && memcmp(text->at, word, size) == 0;
    if (found) text->at += size;
    return found;
}

/* Take over both references, and decline a key that is there already. */
static inline bool add_member(PyObject *object, PyObject *key, PyObject *value)
{
    Py_ssize_t size = PyDict_GET_SIZE(object);
    bool ok = value && PyDict_SetItem(object, key, value) == 0 && PyDict_GET_SIZE(object) > size;
    Py_DECREF(key);
    Py_XDECREF(value);
    return ok;
}

/* Borrow the UTF-8 of a string that the reader made. An escape may have left ASCII. */
static inline bool borrow(Reader *r, PyObject *string, Span *text)
{
    r->is_ascii &= PyUnicode_IS_COMPACT_ASCII(string);
    return utf8_of(string, text);
}

/* Call this before building `times` by `values` that the text does not spell out. */
static inline bool count_values(Reader *r, Py_ssize_t times, int64_t values)
{
    if (times > 1 ? values > r->values_left / times : times * values > r->values_left) return false;
    r->values_left -= times * values;
    return true;
}

static inline bool starts_with_name(const Reader *r, Span text)
{
    return r->sigil && text.end - text.at >= 2 && *text.at == r->sigil && is_digit(text.at[1]);
}

#endif
