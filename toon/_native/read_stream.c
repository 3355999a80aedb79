/* A function for iterrows that reads the rows of one table, a raw line at each call. */
#include "reader.h"

typedef struct {
    Reader reader; /* It owns its hooks. */
    char delimiter;
    Py_ssize_t margin;
} Table;

/* Find the row on a line that has nothing unusual about it. */
static bool row_of(Table *table, PyObject *line, Span *row)
{
    if (PyBytes_CheckExact(line))
        *row = (Span){PyBytes_AS_STRING(line), PyBytes_AS_STRING(line) + PyBytes_GET_SIZE(line)};
    else if (!PyUnicode_CheckExact(line) || !utf8_of(line, row)) return false;
    table->reader.is_ascii = PyUnicode_CheckExact(line) && PyUnicode_IS_COMPACT_ASCII(line);
    const char *start = row->at;
    if (!is_empty(*row) && row->end[-1] == '\n') row->end--;
    if (!is_empty(*row) && row->end[-1] == '\r') row->end--;
    *row = trim(*row);
    return row->at - start == table->margin && !is_empty(*row) && *row->at != '#' &&
           *row->at != '\t' && !memchr(row->at, '\n', (size_t)(row->end - row->at)) &&
           is_row(*row, table->delimiter);
}

static PyObject *read_line(PyObject *capsule, PyObject *line)
{
    Table *table = PyCapsule_GetPointer(capsule, NULL);
    Span row;
    PyObject *record =
        row_of(table, line, &row) ? read_record(&table->reader, row, table->delimiter) : NULL;
    if (!record && PyErr_ExceptionMatches(PyExc_UnicodeDecodeError)) PyErr_Clear();
    return record || PyErr_Occurred() ? record : Py_NewRef(Py_None);
}

static void free_table(Table *table)
{
    Py_XDECREF(table->reader.parse_float);
    Py_XDECREF(table->reader.parse_int);
    close_reader(&table->reader);
    PyMem_Free(table);
}

static void free_capsule(PyObject *capsule) { free_table(PyCapsule_GetPointer(capsule, NULL)); }

/* The arguments are the header from its bracket on, the margin, parse_float and parse_int. */
PyObject *new_row_reader(PyObject *const *args)
{
    static PyMethodDef method = {"read_row", read_line, METH_O, NULL};
    Span margin;
    if (!PyUnicode_CheckExact(args[1]) || !utf8_of(args[1], &margin) || !is_empty(trim(margin)))
        return NULL;
    Table *table = PyMem_Calloc(1, sizeof *table);
    if (!table) return PyErr_NoMemory();
    Reader *r = &table->reader;
    Header header;
    PyObject *capsule = NULL;
    if (open_reader(r, args[0], 1) && read_header(r, r->rest, &header) && header.has_fields) {
        r->cache_size = MOST_CACHED;
        r->parse_float = Py_XNewRef(or_null(args[2]));
        r->parse_int = Py_XNewRef(or_null(args[3]));
        table->delimiter = header.delimiter;
        table->margin = margin.end - margin.at;
        capsule = PyCapsule_New(table, NULL, free_capsule);
    }
    if (!capsule) free_table(table);
    PyObject *function = capsule ? PyCFunction_New(&method, capsule) : NULL;
    Py_XDECREF(capsule);
    return function;
}
