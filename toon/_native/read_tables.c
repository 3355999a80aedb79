/* Headers, as headers.py reads them, and the rows under them. */
#include "reader.h"

bool read_count(Span *text, Py_ssize_t *count)
{
    const char *start = text->at;
    for (*count = 0; !is_empty(*text) && is_digit(*text->at); text->at++) {
        if (*count > PY_SSIZE_T_MAX / 100) return false; /* No text has that many elements. */
        *count = *count * 10 + (*text->at - '0');
    }
    return text->at > start && (*start != '0' || text->at == start + 1);
}

static const char *end_of_name(Span text)
{
    const char *at = text.at;
    while (at < text.end && *at != '{' && *at != '}' && *at != ',' && *at != '|' && *at != '\t')
        at = *at == '"' ? skip_quoted(at, text.end) : at + 1;
    return at;
}

/* Read what follows an opening brace into the group that was added last. */
static bool read_fields(Reader *r, Span *text, Header *header, int level)
{
    Py_ssize_t group = r->fields.count - 1;
    if (level > r->max_depth) return false;
    if (level > header->levels) header->levels = level;
    PyObject *blank = r->fields.at[group].blank = PyDict_New();
    if (!blank) return false;
    do {
        Span token = {text->at, end_of_name(*text)};
        PyObject *name = is_empty(trim(token)) ? NULL : read_key(r, token);
        bool ok = name && add_field(&r->fields, name) && PyDict_SetItem(blank, name, Py_None) == 0;
        Py_XDECREF(name);
        if (!ok || PyDict_GET_SIZE(blank) != ++r->fields.at[group].width) return false;
        text->at = token.end;
        if (take(text, '{')) {
            if (token.end[-1] == ' ' || !read_fields(r, text, header, level + 1)) return false;
            text->at = skip_spaces(text->at, text->end);
            header->groups++;
        }
    } while (take(text, header->delimiter));
    return take(text, '}');
}

/* Read a header from its bracket on. Its fields go to the reader. */
bool read_header(Reader *r, Span text, Header *header)
{
    if (!take(&text, '[') || !read_count(&text, &header->declared)) return false;
    header->keyed = take(&text, ':');
    header->delimiter = take(&text, '\t') ? '\t' : take(&text, '|') ? '|' : ',';
    header->levels = 0;
    header->groups = 0;
    if (!take(&text, ']')) return false;
    header->has_fields = take(&text, '{');
    if (header->has_fields) {
        clear_fields(&r->fields);
        if (!add_field(&r->fields, NULL) || !read_fields(r, &text, header, 1)) return false;
    }
    if (!take(&text, ':')) return false;
    header->inline_values = (Span){skip_spaces(text.at, text.end), text.end};
    return header->has_fields ? is_empty(header->inline_values) : !header->keyed;
}

typedef struct {
    Span rest;
    char delimiter;
    bool has_cell;
    const Field *field;
} Row;

/* Up to this width a new dict need not grow. Past it, copying the blank one is quicker. */
#define SMALL_DICT 5

static PyObject *build_record(Reader *r, Row *row)
{
    const Field *group = row->field++;
    PyObject *record = group->width > SMALL_DICT ? PyDict_Copy(group->blank) : PyDict_New();
    for (Py_ssize_t i = 0; record && i < group->width; i++) {
        PyObject *name = row->field->name, *value = NULL;
        if (row->field->width) {
            value = build_record(r, row);
        } else if (row->has_cell) {
            value = read_cell(r, &row->rest, row->delimiter);
            row->has_cell = take(&row->rest, row->delimiter);
            row->field++;
        }
        if (!value || PyDict_SetItem(record, name, value) < 0) Py_CLEAR(record);
        Py_XDECREF(value);
    }
    return record;
}

PyObject *read_record(Reader *r, Span text, char delimiter)
{
    if (r->columns.count) return read_marked_record(r, text, delimiter);
    Row row = {text, delimiter, !is_empty(text), r->fields.at};
    PyObject *record = build_record(r, &row);
    if (row.has_cell) Py_CLEAR(record);
    return record;
}

PyObject *read_cells(Reader *r, Span row, char delimiter)
{
    Py_ssize_t before = r->stacked;
    do {
        if (!push(r, read_cell(r, &row, delimiter))) return NULL;
    } while (take(&row, delimiter));
    return pop_list(r, r->stacked - before);
}
