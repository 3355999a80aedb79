/* The functions that Python calls. _speedups.pyi says what each takes and gives. */
#include "json.h"

#define WIDEST_MARGIN (1 << 20)

#define FUNCTION(name) \
    static PyObject *name(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count)

static bool has_arguments(Py_ssize_t count, Py_ssize_t expected)
{
    if (count != expected) PyErr_Format(PyExc_TypeError, "expected %zd arguments", expected);
    return count == expected;
}

static bool to_delimiter(PyObject *value, char *delimiter)
{
    Py_UCS4 c = value == Py_None ? ',' : 0;
    if (PyUnicode_CheckExact(value) && PyUnicode_GET_LENGTH(value) == 1)
        c = PyUnicode_READ_CHAR(value, 0);
    *delimiter = (char)c;
    return c == ',' || c == '\t' || c == '|';
}

static bool to_size(PyObject *value, Py_ssize_t least, Py_ssize_t most, Py_ssize_t *size)
{
    int overflow;
    *size = PyLong_CheckExact(value) ? PyLong_AsLongAndOverflow(value, &overflow) : -1;
    return *size >= least && *size <= most;
}

/* Pass on a result or an exception; where there is neither, say that we decline. */
static PyObject *or_decline(PyObject *result, PyObject *sign)
{
    return result || PyErr_Occurred() ? result : Py_NewRef(sign);
}

/* Open a writer from the three arguments delimiter, indent and canonical. */
static bool open_styled(Writer *w, PyObject *const *style)
{
    char delimiter;
    Py_ssize_t indent;
    if (!to_delimiter(style[0], &delimiter) || !to_size(style[1], 1, WIDEST_MARGIN, &indent) ||
        !PyBool_Check(style[2]))
        return false;
    open_writer(w, delimiter, indent, style[2] == Py_True);
    return true;
}

static PyObject *finish(Writer *w, bool ok)
{
    PyObject *text = ok && !PyErr_Occurred() ? text_of(w) : NULL;
    close_writer(w);
    return or_decline(text, Py_None);
}

FUNCTION(encode)
{
    Writer w;
    if (!(count == 5 || has_arguments(count, 4)) || !open_styled(&w, args + 1))
        return or_decline(NULL, Py_None);
    if (count == 5) open_kinds(&w.kinds, args[4]);
    return finish(&w, write_document(&w, args[0]));
}

FUNCTION(encode_marked)
{
    Writer w;
    if (!has_arguments(count, 5) || !PyType_Check(args[4]) || !open_styled(&w, args + 1))
        return or_decline(NULL, Py_None);
    w.verbatim = (PyTypeObject *)args[4];
    return finish(&w, write_document(&w, args[0]));
}

FUNCTION(encode_elements)
{
    Writer w;
    Py_ssize_t margin;
    if (!has_arguments(count, 6) || !is_array(args[0]) ||
        !to_size(args[2], 0, WIDEST_MARGIN, &margin) || !open_styled(&w, args + 3))
        return or_decline(NULL, Py_None);
    w.limit = 1 << 20;
    PyObject *held = hold(args[0]);
    bool ok = held && (args[1] == Py_None ? write_items(&w, held, PyObject_Length(held), margin)
                                          : write_rows(&w, args[1], held, margin));
    Py_XDECREF(held);
    return finish(&w, ok);
}

FUNCTION(encode_cells)
{
    Writer w;
    char delimiter;
    if (!has_arguments(count, 4) || !is_array(args[0]) || !to_delimiter(args[2], &delimiter))
        return or_decline(NULL, Py_None);
    PyObject *held = hold(args[0]), *cells = held ? PyList_New(0) : NULL, *value;
    open_writer(&w, delimiter, 1, false);
    int position = first_cell(&w, true, args[3] == Py_True);
    for (Py_ssize_t at = 0; cells && next_item(held, &at, &value);) {
        w.at = w.start;
        bool ok = value == args[1] || write_scalar(&w, value, position);
        PyObject *cell = ok ? text_of(&w) : NULL;
        if (!cell || PyList_Append(cells, cell) < 0) Py_CLEAR(cells);
        Py_XDECREF(cell);
    }
    close_writer(&w);
    Py_XDECREF(held);
    return or_decline(cells, Py_None);
}

FUNCTION(encode_json)
{
    Writer w;
    Py_ssize_t indent = 0;
    if (count != 2 && !(has_arguments(count, 4) && to_size(args[2], 0, WIDEST_MARGIN, &indent)))
        return or_decline(NULL, Py_None);
    open_writer(&w, ',', 1, false);
    if (count == 4) open_kinds(&w.kinds, args[3]);
    w.escapes_separators = args[1] == Py_True;
    return finish(&w, write_indented_json(&w, args[0], indent));
}

FUNCTION(check_plain)
{
    Py_ssize_t depth;
    if (!has_arguments(count, 2) || !to_size(args[1], 0, MAX_DEPTH, &depth))
        return or_decline(NULL, Py_False);
    return or_decline(is_plain(args[0], (int)depth) ? Py_NewRef(Py_True) : NULL, Py_False);
}

FUNCTION(convert)
{
    Py_ssize_t start;
    if (!has_arguments(count, 6) || !is_container(args[0]) || !PyList_CheckExact(args[3]) ||
        !to_size(args[1], 0, PY_SSIZE_T_MAX / 2, &start))
        return or_decline(NULL, Py_None);
    return or_decline(convert_members(args[0], start, args + 2), Py_None);
}

FUNCTION(spell_times)
{
    Py_ssize_t per_second;
    if (!has_arguments(count, 3) || !to_size(args[1], 1, 1000000000, &per_second))
        return or_decline(NULL, Py_None);
    return or_decline(iso_times(args[0], per_second, args[2] == Py_True), Py_None);
}

FUNCTION(decode)
{
    Reader r;
    Py_ssize_t indent = 0;
    if (!has_arguments(count, 6)) return NULL;
    bool is_auto =
        PyUnicode_CheckExact(args[1]) && PyUnicode_CompareWithASCIIString(args[1], "auto") == 0;
    if (!(is_auto || to_size(args[1], 1, WIDEST_MARGIN, &indent)) ||
        !open_reader(&r, args[0], indent))
        return or_decline(NULL, Py_NotImplemented);
    PyObject *value = set_options(&r, args + 2) ? read_document(&r, args[5]) : NULL;
    close_reader(&r);
    return or_decline(value, Py_NotImplemented);
}

FUNCTION(decode_cells)
{
    Reader r;
    char delimiter;
    if (!has_arguments(count, 2) || !to_delimiter(args[1], &delimiter) ||
        !open_reader(&r, args[0], 1))
        return or_decline(NULL, Py_None);
    PyObject *cells = is_empty(r.rest) ? NULL : read_cells(&r, r.rest, delimiter);
    close_reader(&r);
    return or_decline(cells, Py_None);
}

FUNCTION(decode_item)
{
    Reader r;
    Py_ssize_t depth, level, allowed;
    if (!has_arguments(count, 6) || !to_size(args[1], 1, MAX_DEPTH, &depth) ||
        !to_size(args[2], 1, MAX_DEPTH, &level) || !to_size(args[3], 0, FREE_VALUES, &allowed) ||
        !open_reader(&r, args[0], 0))
        return or_decline(NULL, Py_None);
    r.values_left = allowed;
    r.parse_float = or_null(args[4]);
    r.parse_int = or_null(args[5]);
    PyObject *item = read_lone_item(&r, depth, (int)level);
    close_reader(&r);
    Py_ssize_t built = allowed - (Py_ssize_t)r.values_left;
    return or_decline(item ? Py_BuildValue("Nn", item, built) : NULL, Py_None);
}

FUNCTION(decode_json)
{
    Reader r;
    Py_ssize_t most, levels;
    if (!has_arguments(count, 4) || !to_size(args[1], 0, PY_SSIZE_T_MAX, &most) ||
        !to_size(args[2], 0, MAX_DEPTH, &levels) || !open_reader(&r, args[0], 1))
        return or_decline(NULL, Py_None);
    r.parse_float = or_null(args[3]);
    PyObject *found = read_json_values(&r, most, (int)levels);
    close_reader(&r);
    return found;
}

FUNCTION(exact_reader)
{
    return has_arguments(count, 1) ? new_exact_reader(args[0]) : NULL;
}

FUNCTION(row_reader)
{
    return has_arguments(count, 4) ? or_decline(new_row_reader(args), Py_None) : NULL;
}

FUNCTION(estimate)
{
    Span text;
    if (!has_arguments(count, 1) || !PyUnicode_Check(args[0]) || !utf8_of(args[0], &text))
        return or_decline(NULL, Py_None);
    return PyLong_FromLongLong(price_text(text));
}

FUNCTION(take_survey)
{
    if (!has_arguments(count, 2) || !is_container(args[0]) || !PyFrozenSet_CheckExact(args[1]))
        return or_decline(NULL, Py_None);
    return or_decline(survey(args[0], args[1]), Py_None);
}

FUNCTION(keys)
{
    bool ok = has_arguments(count, 1) && is_array(args[0]);
    return or_decline(ok ? count_keys(args[0]) : NULL, Py_None);
}

FUNCTION(take_tally)
{
    bool ok = has_arguments(count, 3) && is_array(args[0]);
    return or_decline(ok ? tally(args[0], args[1], args[2]) : NULL, Py_None);
}

FUNCTION(loose)
{
    Py_ssize_t levels;
    if (!has_arguments(count, 2) || !is_container(args[0]) || !to_size(args[1], 0, 64, &levels))
        return or_decline(NULL, Py_None);
    Py_ssize_t values = count_loose(args[0], (int)levels);
    return PyErr_Occurred() ? NULL : PyLong_FromSsize_t(values);
}

#define METHOD(name, function) {name, (PyCFunction)(void (*)(void))function, METH_FASTCALL, NULL}

static PyMethodDef methods[] = {
    METHOD("encode", encode),
    METHOD("encode_marked", encode_marked),
    METHOD("encode_elements", encode_elements),
    METHOD("encode_cells", encode_cells),
    METHOD("encode_json", encode_json),
    METHOD("is_plain", check_plain),
    METHOD("convert_members", convert),
    METHOD("iso_times", spell_times),
    METHOD("decode", decode),
    METHOD("decode_cells", decode_cells),
    METHOD("decode_item", decode_item),
    METHOD("decode_json", decode_json),
    METHOD("exact_reader", exact_reader),
    METHOD("row_reader", row_reader),
    METHOD("price_text", estimate),
    METHOD("survey", take_survey),
    METHOD("count_keys", keys),
    METHOD("tally", take_tally),
    METHOD("count_loose", loose),
    {0},
};

/* Every call keeps its state to itself, so neither threads nor interpreters share any. */
static PyModuleDef_Slot slots[] = {
#ifdef Py_mod_multiple_interpreters
    {Py_mod_multiple_interpreters, Py_MOD_PER_INTERPRETER_GIL_SUPPORTED},
#endif
#ifdef Py_mod_gil
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "toon._native._speedups",
    .m_methods = methods,
    .m_slots = slots,
};

PyMODINIT_FUNC PyInit__speedups(void) { return PyModuleDef_Init(&definition); }
