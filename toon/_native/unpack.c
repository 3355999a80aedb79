/* The marks on keys, and what opens dense text, as unpacker.py reads them. */
#include "unpacker.h"

/* Step back over a star that no backslash escapes. */
static bool drop_star(Span *name)
{
    if (is_empty(*name) || name->end[-1] != '*') return false;
    const char *star = name->end - 1, *at = star;
    while (at > name->at && at[-1] == '\\') at--;
    if ((star - at) % 2) return false;
    name->end = star;
    return true;
}

/* Replace a key that ends in a star with what it stands for, and count the stars that mark it. */
int read_key_mark(Reader *r, PyObject **key)
{
    Py_ssize_t size = PyUnicode_GET_LENGTH(*key);
    if (!size || PyUnicode_READ_CHAR(*key, size - 1) != '*') return 0;
    Span name;
    bool ok = borrow(r, *key, &name);
    int stars = ok && drop_star(&name) ? 1 + (r->sigil && drop_star(&name)) : 0;
    Py_SETREF(*key, ok ? without_escapes(r, name) : NULL);
    return stars;
}

/* Read the JSON on the rest of a line, and step past the line. */
PyObject *read_json_value(Reader *r, const char *at)
{
    Span token = {at, r->line.text.end};
    next_line(r);
    return read_json_cell(r, token);
}

/* Read what the table `key` shares, and step to its header. Give the bracket there, or NULL. */
const char *read_shared(Reader *r, PyObject *key, const char *at)
{
    Py_ssize_t depth = r->line.depth;
    if (!(r->shared = read_json_value(r, at)) || r->line.depth != depth) return NULL;
    Span text = r->line.text;
    PyObject *name = (at = end_of_key(text)) && *at == '[' ? read_field_key(r, text, at) : NULL;
    bool ok = name && !read_key_mark(r, &name) && name && PyUnicode_Compare(name, key) == 0;
    Py_XDECREF(name);
    return ok ? at : NULL;
}

/* The writer numbers its names in order. Any other order is left to Python. */
static bool read_definition(Reader *r)
{
    Span text = {r->line.text.at + 1, r->line.text.end};
    Py_ssize_t number;
    if (!read_count(&text, &number) || number != PyList_GET_SIZE(r->definitions) + 1) return false;
    bool is_json = take(&text, '*');
    if (!take(&text, ':') || is_empty(text)) return false;
    next_line(r);
    PyObject *value = is_json ? read_json_cell(r, text) : read_scalar(r, text);
    bool ok = value && PyList_Append(r->definitions, value) == 0;
    Py_XDECREF(value);
    return ok;
}

/* Tell whether the line is at the margin, and starts with the sigil and then `mark`. */
static bool has_sigil(const Reader *r, const char *mark)
{
    Span text = r->line.text;
    return r->line.depth == 0 && take(&text, r->sigil) && take_word(&text, mark);
}

/* Read the switch and the names, and bare the root value if it has the sigil's key. */
static bool read_preamble(Reader *r, Span sigil)
{
    /* A pattern needs an integer's digits, which a hook may not keep. */
    if (sigil.end - sigil.at != 1 || !memchr("$&%!+/", *sigil.at, 6) || r->parse_int) return false;
    r->sigil = *sigil.at;
    /* Past this, the text is for Python, which counts all of it before it builds much. */
    if (r->values_left > FREE_VALUES) r->values_left = Py_MAX(FREE_VALUES, r->values_left / 4);
    if (!(r->definitions = PyList_New(0))) return false;
    next_line(r);
    while (r->line.depth == 0 && starts_with_name(r, r->line.text))
        if (!read_definition(r)) return false;
    if (has_sigil(r, "**:") &&
        !((r->shared = read_json_value(r, r->line.text.at + 4)) && has_sigil(r, "[")))
        return false;
    if (has_sigil(r, "[") || has_sigil(r, "*:")) r->line.text.at++;
    return true;
}

PyObject *unpack_document(Reader *r)
{
    r->unpacks = true;
    r->max_depth = PART_DEPTH;
    Span text = r->line.text;
    if (r->line.depth == 0 && take_word(&text, "*: dense ") && !read_preamble(r, text)) return NULL;
    text = r->line.text;
    bool is_json = r->line.depth == 0 && take_word(&text, "*:");
    PyObject *value = is_json ? read_json_value(r, text.at) : read_root(r);
    if (r->line.depth != END || r->shared) Py_CLEAR(value);
    return value;
}
