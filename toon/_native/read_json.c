/* JSON, as JsonReader reads it. In a cell of dense text, the names are spelled out. */
#include "json.h"
#include "unpacker.h"

static inline void skip_white(Span *text)
{
    while (!is_empty(*text) && *text->at <= ' ' &&
           (*text->at == ' ' || *text->at == '\t' || *text->at == '\r' || *text->at == '\n'))
        text->at++;
}

static inline bool take_sign(Span *text, char sign)
{
    if (take(text, sign)) return true;
    skip_white(text);
    return take(text, sign);
}

/* Step past a string whose opening quote is taken, and give what is between its quotes. */
static inline bool take_string(Span *text, Span *inside, bool *has_escapes)
{
    const char *at = text->at, *end = text->end;
    for (*has_escapes = false;; at += 2, *has_escapes = true) {
        for (int plain = 8; plain == 8 && end - at >= 8; at += plain) plain = count_plain(at);
        while (at < end && *at != '"' && *at != '\\' && (uint8_t)*at >= ' ') at++;
        if (end - at < 2 || *at != '\\') break;
    }
    *inside = (Span){text->at, at};
    text->at = at;
    return take(text, '"');
}

static PyObject *take_object(Reader *r, Span *text, int level)
{
    PyObject *object = PyDict_New();
    if (!object || take_sign(text, '}')) return object;
    Span name;
    bool has_escapes;
    while (take_sign(text, '"') && take_string(text, &name, &has_escapes) && take_sign(text, ':')) {
        PyObject *key = has_escapes ? unescape(name, true) : key_string(r, name);
        if (!key || !add_member(object, key, take_json(r, text, level + 1))) break;
        if (take_sign(text, ',')) continue;
        if (take(text, '}')) return object;
        break;
    }
    Py_DECREF(object);
    return NULL;
}

static PyObject *take_array(Reader *r, Span *text, int level)
{
    Py_ssize_t before = r->stacked;
    if (take_sign(text, ']')) return PyList_New(0);
    do {
        if (!push(r, take_json(r, text, level + 1))) return NULL;
    } while (take_sign(text, ','));
    return take(text, ']') ? pop_list(r, r->stacked - before) : NULL;
}

/* Read the value that `text` starts with, and step past it. */
PyObject *take_json(Reader *r, Span *text, int level)
{
    if (take_sign(text, '"')) {
        Span inside;
        bool has_escapes;
        if (!take_string(text, &inside, &has_escapes)) return NULL;
        if (has_escapes) return spelled_out(r, unescape(inside, true), level);
        return starts_with_name(r, inside) ? read_name(r, inside, level) : value_string(r, inside);
    }
    if (take(text, '{')) return level > PART_DEPTH ? NULL : take_object(r, text, level);
    if (take(text, '[')) return level > PART_DEPTH ? NULL : take_array(r, text, level);
    if (take_word(text, "null")) Py_RETURN_NONE;
    if (take_word(text, "true")) Py_RETURN_TRUE;
    if (take_word(text, "false")) Py_RETURN_FALSE;
    return take_number(r, text);
}

PyObject *read_json(Reader *r, Span text)
{
    PyObject *value = take_json(r, &text, 1);
    skip_white(&text);
    if (!is_empty(text)) Py_CLEAR(value);
    return value;
}

/* Read the value that the rest starts with, unless it is a word that may go on. */
static PyObject *take_whole_value(Reader *r, int level)
{
    Span text = r->rest;
    PyObject *value = take_json(r, &text, level);
    const char *end = text.at;
    skip_white(&text);
    if (value && text.at == end && !strchr("}]\"", end[-1])) Py_CLEAR(value);
    if (value) r->rest = text;
    return value;
}

/* Return a list of the values that the text starts with, and how many characters they take. */
PyObject *read_json_values(Reader *r, Py_ssize_t most, int levels)
{
    const char *start = r->rest.at;
    Py_ssize_t count = 0;
    while (count < most && push(r, take_whole_value(r, Py_MAX(1, PART_DEPTH + 1 - levels)))) count++;
    if (PyErr_Occurred()) {
        if (PyErr_ExceptionMatches(PyExc_MemoryError) || !PyErr_ExceptionMatches(PyExc_Exception))
            return NULL;
        PyErr_Clear(); /* The hook refuses a number. Python will meet it, and knows the place. */
    }
    drop_to(r, count);
    Py_ssize_t characters = r->rest.at - start;
    for (const char *at = start; !r->is_ascii && at < r->rest.at; at++)
        characters -= (*at & 0xC0) == 0x80;
    return Py_BuildValue("Nn", pop_list(r, count), characters);
}

PyObject *read_json_cell(Reader *r, Span token)
{
    token = trim(token);
    if (starts_with_name(r, token)) return read_name(r, token, 1);
    if (is_empty(token) || *token.at != '"') return read_json(r, token);
    PyObject *string = unquote(r, token), *value = NULL;
    Span text;
    Py_UCS4 first = string ? first_of(string) : 0;
    if (first != '[' && first != '{' && first != '"') return spelled_out(r, string, 1);
    if (borrow(r, string, &text)) value = read_json(r, text);
    Py_DECREF(string);
    return value;
}
