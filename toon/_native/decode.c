/* The rules of decoder.py in strict mode, with the same `depth` and `level`.
 *
 * A rule stops at the first line that is not at its depth. A line that no rule takes is still
 * there at the end, where read_document declines the text.
 */
#include "reader.h"

static PyObject *read_headed(Reader *r, Span text, Py_ssize_t depth, int level, bool may_be_table);
static PyObject *read_object(Reader *r, Py_ssize_t depth, int level);

/* Read what stands alone on the rest of a line, and step past the line. */
static inline PyObject *read_value(Reader *r, Span token, int level)
{
    next_line(r);
    if (!span_is(token, "[]")) return read_scalar(r, token);
    return level > r->max_depth ? NULL : PyList_New(0);
}

/* Read the key before `end`, which end_of_key found. A header needs one, with no space after it. */
PyObject *read_field_key(Reader *r, Span text, const char *end)
{
    if (*end == '[' && (end == text.at || end[-1] == ' ' || end[-1] == '\t')) return NULL;
    return read_key(r, (Span){text.at, end});
}

static bool read_field(Reader *r, PyObject *object, Py_ssize_t depth, int level)
{
    Span text = r->line.text;
    const char *at = end_of_key(text);
    PyObject *key = at ? read_field_key(r, text, at) : NULL, *value;
    int stars = key && r->unpacks ? read_key_mark(r, &key) : 0;
    if (!key) return false;
    if (stars && *at == '[') {
        value = NULL;
    } else if (stars == 1) {
        value = read_json_value(r, at + 1);
    } else if (stars) {
        at = read_shared(r, key, at + 1);
        value = at ? read_headed(r, (Span){at, r->line.text.end}, depth, level + 1, true) : NULL;
    } else if (*at == '[') {
        value = read_headed(r, (Span){at, text.end}, depth, level + 1, true);
    } else if (at + 1 < text.end) {
        value = read_value(r, (Span){skip_spaces(at + 1, text.end), text.end}, level + 1);
    } else {
        next_line(r);
        value = read_object(r, depth + 1, level + 1);
    }
    return add_member(object, key, value);
}

static inline bool breaks_array(const Reader *r) { return r->line.follows_blank && r->in_array; }

static PyObject *read_object(Reader *r, Py_ssize_t depth, int level)
{
    PyObject *object = level > r->max_depth ? NULL : PyDict_New();
    while (object && r->line.depth == depth)
        if (breaks_array(r) || !read_field(r, object, depth, level)) Py_CLEAR(object);
    return object;
}

static PyObject *read_item(Reader *r, Py_ssize_t depth, int level)
{
    Span text = r->line.text;
    if (span_is(text, "-")) {
        next_line(r);
        return level > r->max_depth ? NULL : PyDict_New();
    }
    if (*text.at != '-' || text.at[1] != ' ') return NULL;
    text.at = skip_spaces(text.at + 1, text.end);
    if (!end_of_key(text)) return read_value(r, text, level);
    if (*text.at == '[') return read_headed(r, text, depth, level, false);
    r->line = (Line){depth + 1, text, false}; /* The hyphen counts as one indent. */
    return read_object(r, depth + 1, level);
}

static inline PyObject *read_row(Reader *r, char delimiter)
{
    Span text = r->line.text;
    if (!is_row(text, delimiter)) return NULL;
    next_line(r);
    return read_record(r, text, delimiter);
}

static bool read_entry(Reader *r, PyObject *table, char delimiter)
{
    Span text = r->line.text;
    const char *colon = find_unquoted(text, ':', ':');
    PyObject *key = colon < text.end ? read_key(r, (Span){text.at, colon}) : NULL;
    next_line(r);
    return key && add_member(table, key, read_record(r, (Span){colon + 1, text.end}, delimiter));
}

/* Tell whether the elements to come would pass the limit on expansion, if like those so far. */
static inline bool is_running_out(const Reader *r, int64_t spent, Py_ssize_t done, Py_ssize_t all)
{
    return spent > FREE_VALUES && spent / done > r->values_left / (all - done);
}

/* Read the lines under a header: into `table` if it is keyed, or else onto the stack. */
static bool read_body(Reader *r, const Header *header, PyObject *table, Py_ssize_t depth, int level)
{
    bool was_in_array = r->in_array, ok = true;
    Py_ssize_t count = 0;
    for (int64_t before = r->values_left; ok && r->line.depth == depth; count++) {
        if (count == header->declared) return false;
        if (is_running_out(r, before - r->values_left, count, header->declared)) return false;
        if (breaks_array(r) || level + header->levels > r->max_depth) return false;
        r->in_array = true;
        if (table) ok = read_entry(r, table, header->delimiter);
        else if (header->has_fields) ok = push(r, read_row(r, header->delimiter));
        else ok = push(r, read_item(r, depth, level + 1));
    }
    r->in_array = was_in_array;
    return ok && count == header->declared;
}

static PyObject *read_headed(Reader *r, Span text, Py_ssize_t depth, int level, bool may_be_table)
{
    Header header;
    if (level > r->max_depth || !read_header(r, text, &header)) return NULL;
    if (header.has_fields ? !may_be_table || (r->unpacks && !read_columns(r)) : r->shared != NULL)
        return NULL;
    if (header.groups && !r->columns.count && !count_values(r, header.declared, header.groups))
        return NULL;
    next_line(r);
    PyObject *value;
    if (!is_empty(header.inline_values)) {
        value = read_cells(r, header.inline_values, header.delimiter);
        if (value && PyList_GET_SIZE(value) != header.declared) Py_CLEAR(value);
    } else if (header.keyed) {
        value = PyDict_New();
        if (value && !read_body(r, &header, value, depth + 1, level)) Py_CLEAR(value);
    } else {
        value = read_body(r, &header, NULL, depth + 1, level) ? pop_list(r, header.declared) : NULL;
    }
    return value;
}

/* Read a text that is one item of a list. Its margin and `depth` give the width of an indent. */
PyObject *read_lone_item(Reader *r, Py_ssize_t depth, int level)
{
    r->indent = (skip_spaces(r->rest.at, r->rest.end) - r->rest.at) / depth;
    r->in_array = true;
    next_line(r);
    PyObject *value = r->line.depth == depth ? read_item(r, depth, level) : NULL;
    if (r->line.depth != END || r->line.follows_blank) Py_CLEAR(value);
    return value;
}

PyObject *read_root(Reader *r)
{
    Span text = r->line.text;
    if (r->line.depth == 0 && !end_of_key(text)) return read_value(r, text, 1);
    if (r->line.depth == 0 && *text.at == '[') return read_headed(r, text, 0, 1, true);
    return read_object(r, 0, 1);
}

/* Tell whether a first line has a bracket, and then a quote before its key could end. */
static bool may_be_json(Span text)
{
    if (is_empty(text) || (*text.at != '{' && *text.at != '[')) return false;
    const char *end = end_of_key(text);
    return memchr(text.at, '"', (size_t)((end ? end : text.end) - text.at)) != NULL;
}

/* `unpack` is the caller's option. None leaves it to the sign, as opening.py reads it. */
PyObject *read_document(Reader *r, PyObject *unpack)
{
    first_line(r);
    int unpacks = unpack == Py_None ? r->has_met_sign : PyObject_IsTrue(unpack);
    if (unpacks < 0 || may_be_json(r->line.text)) return NULL;
    if (unpacks) return unpack_document(r);
    PyObject *value = read_root(r);
    if (r->line.depth != END || (r->has_met_sign && unpack == Py_None)) Py_CLEAR(value);
    return value;
}
