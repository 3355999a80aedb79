/* JSON as a text of its own, and numbers that keep every digit. */
#ifndef TOON_JSON_H
#define TOON_JSON_H

#include "reader.h"
#include "writer.h"

/* exact.c */
PyObject *new_exact_reader(PyObject *read_exact);
PyObject *keep_digits(PyObject *helpers, Span number, PyObject *nearest);
PyObject *leave_to_python(PyObject *helpers, PyObject *token);

/* read_json.c */
PyObject *read_json_values(Reader *r, Py_ssize_t most, int levels);

/* read_scalars.c */
PyObject *exact_hook(PyObject *helpers, PyObject *token);

/* write_json.c */
bool write_indented_json(Writer *w, PyObject *value, Py_ssize_t indent);

#endif
