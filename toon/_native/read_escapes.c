/* The escapes in a quoted string. TOON's are a subset of JSON's. */
#include "reader.h"

static bool take_hex(Span *text, uint32_t *code)
{
    if (text->end - text->at < 4) return false;
    *code = 0;
    for (int i = 0; i < 4; i++) {
        int c = *text->at++, lower = c | 32;
        if (!is_digit((char)c) && (lower < 'a' || lower > 'f')) return false;
        *code = *code * 16 + (uint32_t)(is_digit((char)c) ? c - '0' : lower - 'a' + 10);
    }
    return true;
}

/* Write the character of a \u escape as UTF-8; NULL if it is malformed or half a pair. */
static char *put_code_point(char *to, Span *text, bool is_json)
{
    uint32_t code, low;
    if (!take_hex(text, &code)) return NULL;
    if (Py_UNICODE_IS_SURROGATE(code)) {
        if (!is_json || !Py_UNICODE_IS_HIGH_SURROGATE(code) || !take_word(text, "\\u") ||
            !take_hex(text, &low) || !Py_UNICODE_IS_LOW_SURROGATE(low))
            return NULL;
        code = Py_UNICODE_JOIN_SURROGATES(code, low);
    }
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more--) *to++ = (char)(0x80 | (code >> 6 * more & 63));
    return to;
}

/* Give the character that follows a backslash its meaning; 0 if it has none. */
static inline char unescaped(char c, bool is_json)
{
    if (c == '"' || c == '\\') return c;
    if (c == 'n' || c == 'r' || c == 't') return c == 'n' ? '\n' : c == 'r' ? '\r' : '\t';
    return !is_json ? 0 : c == '/' ? '/' : c == 'b' ? '\b' : c == 'f' ? '\f' : 0;
}

PyObject *unescape(Span text, bool is_json)
{
    char *start = PyMem_Malloc((size_t)(text.end - text.at)), *to = start;
    if (!start) return PyErr_NoMemory();
    while (to && !is_empty(text)) {
        if (text.end - text.at >= 8) { /* Copy ahead: what follows an escape is written over. */
            int plain = count_plain(text.at);
            memcpy(to, text.at, 8);
            to += plain;
            text.at += plain;
            if (plain == 8) continue;
        }
        char c = *text.at++;
        if (c == '"') to = NULL;
        else if (c != '\\') *to++ = c;
        else if (take(&text, 'u')) to = put_code_point(to, &text, is_json);
        else if (!is_empty(text) && (c = unescaped(*text.at++, is_json))) *to++ = c;
        else to = NULL;
    }
    PyObject *string = to ? PyUnicode_DecodeUTF8(start, to - start, NULL) : NULL;
    PyMem_Free(start);
    return string;
}
