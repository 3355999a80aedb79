/* Finding what matters to quoting in a string, mostly while it is copied. */
#ifndef TOON_CHARACTERS_H
#define TOON_CHARACTERS_H

#include "native.h"

enum {
    UNSAFE = 1, /* A control character or a quote. */
    BACKSLASH = 2,
    COLON = 4,
    COMMA = 8,
    PIPE = 16,
    OPEN_BRACKET = 32,
    CLOSE_BRACKET = 64,
    BRACE = 128,
};

#define EIGHT(kind) kind, kind, kind, kind, kind, kind, kind, kind
static const uint8_t KINDS[256] = {
    EIGHT(UNSAFE), EIGHT(UNSAFE), EIGHT(UNSAFE), EIGHT(UNSAFE),
    ['"'] = UNSAFE, ['\\'] = BACKSLASH, [':'] = COLON, [','] = COMMA, ['|'] = PIPE,
    ['['] = OPEN_BRACKET, [']'] = CLOSE_BRACKET, ['{'] = BRACE, ['}'] = BRACE,
};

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

static inline bool is_number_like(Span text)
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

static inline bool is_literal(Span text)
{
    if (text.end - text.at > 5) return false;
    return span_is(text, "true") || span_is(text, "false") || span_is(text, "null");
}

#define BLOCK 16

/* Count the bytes of a block before the first that is UNSAFE, `one` or `other`. */
static inline int safe_bytes(const void *block, char one, char other)
{
#if defined(__GNUC__) && PY_LITTLE_ENDIAN
    typedef uint8_t Bytes __attribute__((vector_size(BLOCK)));
    typedef uint64_t Halves __attribute__((vector_size(BLOCK)));
    Bytes bytes;
    memcpy(&bytes, block, BLOCK);
    Halves stops = (Halves)((bytes < ' ') | (bytes == '"') | (bytes == (uint8_t)one) |
                            (bytes == (uint8_t)other));
    if (!(stops[0] | stops[1])) return BLOCK;
    return stops[0] ? __builtin_ctzll(stops[0]) / 8 : 8 + __builtin_ctzll(stops[1]) / 8;
#else
    const char *at = block;
    int count = 0;
    while (count < BLOCK && KINDS[(uint8_t)at[count]] != UNSAFE && at[count] != one &&
           at[count] != other)
        count++;
    return count;
#endif
}

static inline unsigned copy_four(char *to, const char *from)
{
    const uint8_t *bytes = (const uint8_t *)from;
    unsigned kinds = KINDS[bytes[0]] | KINDS[bytes[1]] | KINDS[bytes[2]] | KINDS[bytes[3]];
    memcpy(to, from, 4);
    return kinds;
}

/* Copy a text, and find which kinds of character it holds. */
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

/* Copy a text of `part` to twice as many bytes by its two ends, and leave those in `ends`. */
static inline Py_ALWAYS_INLINE void copy_ends(char *to, Span text, size_t part, uint64_t ends[2])
{
    for (size_t at = 0; at < sizeof *ends; at += part) {
        memcpy((char *)&ends[0] + at, text.at, part);
        memcpy((char *)&ends[1] + at, text.end - part, part);
    }
    memcpy(to, &ends[0], part);
    memcpy(to + (text.end - text.at) - part, &ends[1], part);
}

/* Most lean strings go bare, so copy one while looking for the few bytes that rule that out.
 * It answers as copy_and_classify does, but may stop early, and call `one` and `other` UNSAFE. */
static inline Py_ALWAYS_INLINE unsigned copy_lean(char *to, Span text, char one, char other)
{
    Py_ssize_t size = text.end - text.at;
    uint64_t ends[2];
    if (size < 4) return copy_and_classify(to, text);
    if (size < 8) {
        copy_ends(to, text, 4, ends);
    } else if (size <= BLOCK) {
        copy_ends(to, text, 8, ends);
    } else {
        for (Py_ssize_t i = 0; i < size - BLOCK; i += BLOCK) {
            if (safe_bytes(text.at + i, one, other) < BLOCK) return UNSAFE;
            memcpy(to + i, text.at + i, BLOCK);
        }
        memcpy(ends, text.end - BLOCK, BLOCK);
        memcpy(to + size - BLOCK, ends, BLOCK);
    }
    return safe_bytes(ends, one, other) < BLOCK ? UNSAFE : 0;
}

#endif
