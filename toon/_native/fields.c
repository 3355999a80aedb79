/* The growing list of a table's fields. Tables do not nest, so one list serves a whole call. */
#include "native.h"

bool add_field(Fields *fields, PyObject *name)
{
    if (!make_room((void **)&fields->at, fields->count, &fields->capacity, sizeof(Field)))
        return false;
    fields->at[fields->count++] = (Field){.name = Py_XNewRef(name)};
    return true;
}

void clear_fields(Fields *fields)
{
    while (fields->count) {
        Field *field = &fields->at[--fields->count];
        Py_XDECREF(field->name);
        Py_XDECREF(field->blank);
    }
}

void free_fields(Fields *fields)
{
    clear_fields(fields);
    PyMem_Free(fields->at);
}
