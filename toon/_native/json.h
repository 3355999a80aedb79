/* JSON as a text of its own, apart from the JSON in packed text. */
#ifndef TOON_JSON_H
#define TOON_JSON_H

#include "reader.h"
#include "writer.h"

/* read_json.c */
PyObject *read_json_values(Reader *r, Py_ssize_t most, int levels);

/* read_scalars.c */
PyObject *new_exact_reader(PyObject *read_exact, PyObject *decimal_type);

/* write_json.c */
bool write_indented_json(Writer *w, PyObject *value, Py_ssize_t indent);

#endif
