/* Strings and keys, as quoting.py and strings.py write them. */
#include "characters.h"
#include "writer.h"

static inline char *put_escape(char *to, char c, bool is_json)
{
    char letter = c == '\n' ? 'n' : c == '\r' ? 'r' : c == '\t' ? 't' : c;
    if (is_json) letter = c == '\b' ? 'b' : c == '\f' ? 'f' : letter;
    to[0] = '\\';
    to[1] = letter;
    if (letter >= ' ') return to + 2;
    char code[] = {'u', '0', '0', (char)('0' + c / 16), "0123456789abcdef"[c % 16]};
    memcpy(to + 1, code, sizeof code);
    return to + 1 + sizeof code;
}

static bool write_escaped(Writer *w, Span text, bool is_json)
{
    const char *at = text.at;
    while (at < text.end) { /* Room is made for a stretch at a time, as if all were escapes. */
        const char *end = text.end - at > 256 ? at + 256 : text.end;
        if (!reserve(w, 6 * (end - at))) return false;
        char *to = w->at;
        while (at < end && text.end - at >= BLOCK) {
            int count = safe_bytes(at, '\\', '"');
            memcpy(to, at, BLOCK);
            to += count;
            at += count;
            if (count < BLOCK) to = put_escape(to, *at++, is_json);
        }
        for (; at < end; at++) {
            if (KINDS[(uint8_t)*at] & (UNSAFE | BACKSLASH))
                to = put_escape(to, *at, is_json);
            else
                *to++ = *at;
        }
        w->at = to;
    }
    return true;
}

/* Return the line separator that starts at a character, or 0. */
static inline unsigned separator_at(const char *at)
{
    const uint8_t *bytes = (const uint8_t *)at;
    if (bytes[0] == 0xC2) return bytes[1] == 0x85 ? 0x85 : 0;
    bool is_one = bytes[0] == 0xE2 && bytes[1] == 0x80 && (bytes[2] | 1) == 0xA9;
    return is_one ? 0x2028 + (bytes[2] & 1) : 0;
}

/* Find the first line separator, or the end. */
static const char *find_separator(Span text)
{
    while (text.at < text.end && !separator_at(text.at)) text.at++;
    return text.at;
}

/* Most texts lack even the first byte of one, which memchr is quick to tell. */
static bool has_separator(Span text)
{
    for (int lead = 0xC2; lead <= 0xE2; lead += 0x20)
        for (const char *at = text.at; (at = memchr(at, lead, (size_t)(text.end - at))); at++)
            if (separator_at(at)) return true;
    return false;
}

static bool write_quoted(Writer *w, Span text, bool is_json, bool has_separators)
{
    if (!put_char(w, '"')) return false;
    for (const char *at; has_separators && (at = find_separator(text)) < text.end;) {
        if (!write_escaped(w, (Span){text.at, at}, is_json) || !reserve(w, 1)) return false;
        w->at += snprintf(w->at, SLACK, "\\u%04x", separator_at(at));
        text.at = at + (separator_at(at) == 0x85 ? 2 : 3);
    }
    return write_escaped(w, text, is_json) && put_char(w, '"');
}

static inline bool bare_string(const Writer *w, Span text, unsigned kinds, int position)
{
    if (is_empty(text)) return position & MAY_BE_EMPTY && !w->canonical;
    unsigned misread = UNSAFE | (position & NO_COLON ? COLON : 0);
    if (w->canonical) misread |= BACKSLASH | COLON | OPEN_BRACKET | CLOSE_BRACKET | BRACE;
    if (w->canonical || position & IS_CELL) misread |= KINDS[(uint8_t)w->delimiter];
    if (kinds & misread || text.end[-1] == ' ') return false;
    uint8_t first = (uint8_t)*text.at;
    if (first > '9') {
        if (position & NO_BOM && starts_with_bom(text)) return false;
        return span_is(text, "[]") ? position & IS_CELL : !is_literal(text);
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
    if (first == '-') return text.end - text.at > 1 && text.at[1] != ' ';
    return !starts_with_bom(text);
}

/* Borrow a string's text, make room for it, and tell whether it has separators to escape. */
static inline bool prepare_string(Writer *w, PyObject *string, Span *text, bool *has_separators)
{
    if (!utf8_of(string, text)) return false;
    *has_separators = false;
    if (!PyUnicode_IS_COMPACT_ASCII(string)) {
        w->is_ascii = false;
        *has_separators = w->escapes_separators && has_separator(*text);
    }
    return reserve(w, text->end - text->at);
}

static inline bool keep_copy(Writer *w, Span text)
{
    w->at += text.end - text.at;
    return true;
}

bool write_key(Writer *w, PyObject *key, bool is_field_name)
{
    Span text;
    bool separates;
    if (!PyUnicode_CheckExact(key) || !prepare_string(w, key, &text, &separates)) return false;
    unsigned kinds =
        is_field_name ? copy_and_classify(w->at, text) : copy_lean(w->at, text, ':', '[');
    bool is_bare = !separates && bare_key(w, text, kinds, is_field_name);
    return is_bare ? keep_copy(w, text) : write_quoted(w, text, false, separates);
}

bool write_string(Writer *w, PyObject *string, int position)
{
    Span text;
    bool separates;
    if (!prepare_string(w, string, &text, &separates)) return false;
    char colon = position & NO_COLON ? ':' : '"', split = position & IS_CELL ? w->delimiter : '"';
    unsigned kinds =
        w->canonical ? copy_and_classify(w->at, text) : copy_lean(w->at, text, colon, split);
    bool is_bare = !separates && bare_string(w, text, kinds, position);
    return is_bare ? keep_copy(w, text) : write_quoted(w, text, false, separates);
}

bool write_json_string(Writer *w, PyObject *string)
{
    Span text;
    bool separates;
    if (!PyUnicode_Check(string) || !prepare_string(w, string, &text, &separates)) return false;
    if (separates || copy_lean(w->at + 1, text, '\\', '"') & (UNSAFE | BACKSLASH))
        return write_quoted(w, text, true, separates);
    *w->at++ = '"';
    keep_copy(w, text);
    *w->at++ = '"';
    return true;
}
