/* Scalars and keys, as quoting.py and numbers.py write them. */
#include "writer.h"
#include <math.h>

enum {
    UNSAFE = 1, /* A control character or a quote. */
    BACKSLASH = 2,
    COLON = 4,
    COMMA = 8,
    PIPE = 16,
    OPEN_BRACKET = 32,
    CLOSE_BRACKET = 64,
    BRACE = 128,
    MAY_SEPARATE = 256, /* The first byte of U+0085, U+2028 and U+2029, among others. */
};

#define EIGHT(kind) kind, kind, kind, kind, kind, kind, kind, kind
static const uint16_t KINDS[256] = {
    EIGHT(UNSAFE), EIGHT(UNSAFE), EIGHT(UNSAFE), EIGHT(UNSAFE),
    ['"'] = UNSAFE, ['\\'] = BACKSLASH, [':'] = COLON, [','] = COMMA, ['|'] = PIPE,
    ['['] = OPEN_BRACKET, [']'] = CLOSE_BRACKET, ['{'] = BRACE, ['}'] = BRACE,
    [0xC2] = MAY_SEPARATE, [0xE2] = MAY_SEPARATE,
};

/* Return the line separator that starts at a character, or 0. */
static inline unsigned separator_at(const char *at)
{
    const uint8_t *bytes = (const uint8_t *)at;
    if (bytes[0] == 0xC2) return bytes[1] == 0x85 ? 0x85 : 0;
    bool is_one = bytes[0] == 0xE2 && bytes[1] == 0x80 && (bytes[2] | 1) == 0xA9;
    return is_one ? 0x2028 + (bytes[2] & 1) : 0;
}

static bool has_separator(Span text)
{
    while (text.at < text.end && !separator_at(text.at)) text.at++;
    return !is_empty(text);
}

static inline unsigned copy_four(char *to, const char *from)
{
    const uint8_t *bytes = (const uint8_t *)from;
    unsigned kinds = KINDS[bytes[0]] | KINDS[bytes[1]] | KINDS[bytes[2]] | KINDS[bytes[3]];
    memcpy(to, from, 4);
    return kinds;
}

/* Most strings go bare, so copy one while finding which kinds of character it holds. */
static inline unsigned copy_and_classify(char *to, Span text)
{
    Py_ssize_t size = text.end - text.at;
    unsigned kinds = 0;
    if (size < 4) {
        for (Py_ssize_t i = 0; i < size; i++) kinds |= KINDS[(uint8_t)(to[i] = text.at[i])];
        return kinds;
    }
    for (Py_ssize_t i = 0; i < size - 4; i += 4) kinds |= copy_four(to + i, text.at + i);
    return kinds | copy_four(to + size - 4, text.end - 4);
}

bool write_quoted(Writer *w, Span text, bool is_json)
{
    if (!put_char(w, '"')) return false;
    unsigned stops = UNSAFE | BACKSLASH | (w->escapes_separators ? MAY_SEPARATE : 0);
    for (const char *at = text.at;; at++) {
        const char *run = at;
        while (at < text.end && !(KINDS[(uint8_t)*at] & stops)) at++;
        if (!reserve(w, at - run)) return false;
        memcpy(w->at, run, (size_t)(at - run));
        w->at += at - run;
        if (at == text.end) return put_char(w, '"');
        if (KINDS[(uint8_t)*at] == MAY_SEPARATE) {
            unsigned code = separator_at(at);
            if (code) w->at += snprintf(w->at, SLACK, "\\u%04x", code);
            else *w->at++ = *at;
            at += !code ? 0 : code == 0x85 ? 1 : 2;
            continue;
        }
        char c = *at, letter = c == '\n' ? 'n' : c == '\r' ? 'r' : c == '\t' ? 't' : c;
        if (is_json) letter = c == '\b' ? 'b' : c == '\f' ? 'f' : letter;
        *w->at++ = '\\';
        if (letter >= ' ') {
            *w->at++ = letter;
        } else {
            char code[] = {'u', '0', '0', (char)('0' + c / 16), "0123456789abcdef"[c % 16]};
            memcpy(w->at, code, sizeof code);
            w->at += sizeof code;
        }
    }
}

static inline bool skip_digits(Span *text)
{
    const char *start = text->at;
    while (text->at < text->end && is_digit(*text->at)) text->at++;
    return text->at > start;
}

static inline bool skip_either(Span *text, char one, char other)
{
    bool found = text->at < text->end && (*text->at == one || *text->at == other);
    text->at += found;
    return found;
}

static bool is_number_like(Span text)
{
    skip_either(&text, '+', '-');
    if (!skip_digits(&text)) return false;
    if (skip_either(&text, '.', '.') && !skip_digits(&text)) return false;
    if (skip_either(&text, 'e', 'E')) {
        skip_either(&text, '+', '-');
        if (!skip_digits(&text)) return false;
    }
    return is_empty(text);
}

static inline bool bare_string(const Writer *w, Span text, unsigned kinds, int position)
{
    if (is_empty(text)) return position & MAY_BE_EMPTY && !w->canonical;
    unsigned misread = UNSAFE | (position & NO_COLON ? COLON : 0);
    if (w->canonical) misread |= BACKSLASH | COLON | OPEN_BRACKET | CLOSE_BRACKET | BRACE;
    if (w->canonical || position & IS_CELL) misread |= KINDS[(uint8_t)w->delimiter];
    if (kinds & misread || text.end[-1] == ' ') return false;
    if (kinds & MAY_SEPARATE && w->escapes_separators && has_separator(text)) return false;
    uint8_t first = (uint8_t)*text.at;
    if (first > '9') {
        if (position & NO_BOM && starts_with_bom(text)) return false;
        if (text.end - text.at > 5) return true;
        if (span_is(text, "[]")) return position & IS_CELL;
        return !span_is(text, "true") && !span_is(text, "false") && !span_is(text, "null");
    }
    if (first == ' ' || (first == '#' && position & NO_HASH)) return false;
    if (w->canonical && (first == '-' || first == '#')) return false;
    return !is_number_like(text);
}

static bool is_canonical_key(Span text)
{
    for (const char *at = text.at; at < text.end; at++) {
        bool is_letter = *at == '_' || ((*at | 32) >= 'a' && (*at | 32) <= 'z');
        if (!is_letter && (at == text.at || !(is_digit(*at) || *at == '.'))) return false;
    }
    return true;
}

static inline bool bare_key(const Writer *w, Span text, unsigned kinds, bool is_field_name)
{
    if (is_empty(text)) return false;
    if (w->canonical) return is_canonical_key(text);
    unsigned misread = UNSAFE | COLON | OPEN_BRACKET | (is_field_name ? BRACE | COMMA | PIPE : 0);
    char first = *text.at;
    if (kinds & misread || first == ' ' || first == '#' || text.end[-1] == ' ') return false;
    if (kinds & MAY_SEPARATE && has_separator(text)) return false;
    if (first == '-') return text.end - text.at > 1 && text.at[1] != ' ';
    return !starts_with_bom(text);
}

static inline bool prepare_string(Writer *w, PyObject *string, Span *text)
{
    if (!PyUnicode_IS_COMPACT_ASCII(string)) w->is_ascii = false;
    return utf8_of(string, text) && reserve(w, text->end - text->at);
}

static inline bool finish_string(Writer *w, Span text, bool is_bare)
{
    if (!is_bare) return write_quoted(w, text, false);
    w->at += text.end - text.at;
    return true;
}

bool write_key(Writer *w, PyObject *key, bool is_field_name)
{
    Span text;
    if (!PyUnicode_CheckExact(key) || !prepare_string(w, key, &text)) return false;
    return finish_string(w, text, bare_key(w, text, copy_and_classify(w->at, text), is_field_name));
}

static inline bool write_small_int(Writer *w, long long number)
{
    if (!reserve(w, 1)) return false;
    char *at = w->at;
    *at = '-';
    w->at = write_digits(at + (number < 0), number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
    return true;
}

static bool write_long_int(Writer *w, PyObject *value)
{
    Py_INCREF(value); /* Spelling a very long one runs Python code, and so other threads. */
    PyObject *digits = PyObject_Str(value);
    Py_DECREF(value);
    if (!digits) decline_value_error();
    bool ok = digits && put(w, PyUnicode_DATA(digits));
    Py_XDECREF(digits);
    return ok;
}

/* Write a float from CPython's digits, with the point where write_float puts it. */
static bool write_rare_float(Writer *w, double value)
{
    if (!isfinite(value)) return put(w, "null");
    char *text = PyOS_double_to_string(value, 'r', 0, 0, NULL);
    if (!text) return false;
    char *mark = strchr(text, 'e'), *at = w->at;
    int exponent = mark ? atoi(mark + 1) : 0;
    if (mark && w->canonical && exponent >= 16 && exponent < 21) {
        char *end = at + (value < 0) + exponent + 1;
        for (const char *digit = text; digit < mark; digit++)
            if (*digit != '.') *at++ = *digit;
        while (at < end) *at++ = '0';
    } else if (mark && exponent < 0 && exponent > -7) {
        at += snprintf(at, LONGEST_FLOAT, "%s0.%0*d", value < 0 ? "-" : "", -exponent - 1, 0);
        for (const char *digit = text; digit < mark; digit++)
            if (is_digit(*digit)) *at++ = *digit;
    } else {
        if (mark) *mark = '\0';
        at += snprintf(at, LONGEST_FLOAT, mark ? "%se%+d" : "%s", text, exponent);
    }
    w->at = at;
    PyMem_Free(text);
    return true;
}

static inline bool write_float(Writer *w, double value)
{
    if (fabs(value) < 0x1p53 && value == (double)(long long)value)
        return write_small_int(w, (long long)value);
    if (!reserve(w, LONGEST_FLOAT)) return false;
    char *end = write_fraction(w->at, value);
    if (!end) return write_rare_float(w, value);
    w->at = end;
    return true;
}

bool write_scalar(Writer *w, PyObject *value, int position)
{
    if (PyUnicode_CheckExact(value)) {
        Span text;
        if (!prepare_string(w, value, &text)) return false;
        unsigned kinds = copy_and_classify(w->at, text);
        return finish_string(w, text, bare_string(w, text, kinds, position));
    }
    if (PyLong_CheckExact(value)) {
        int overflow;
        long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
        return overflow ? write_long_int(w, value) : write_small_int(w, number);
    }
    if (PyFloat_CheckExact(value)) return write_float(w, PyFloat_AS_DOUBLE(value));
    if (value == Py_None) return put(w, "null");
    if (value == Py_True) return put(w, "true");
    return value == Py_False && put(w, "false");
}
