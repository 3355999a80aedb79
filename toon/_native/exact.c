/* Numbers that may have more digits than a float holds, as _numbers.py reads them.
 *
 * The `helpers` of an exact reader are a list: Python's read_exact, which words a refusal, and
 * from the first number that needs it, the type Decimal.
 */
#include "json.h"
#include <math.h>

/* Return a number's digits from the first to the last that is not zero, with any point. */
static Span significant(Span number)
{
    const char *at = number.at, *end = at;
    while (end < number.end && (*end | 32) != 'e') end++;
    while (at < end && *at <= '0') at++;
    while (end > at && end[-1] <= '0') end--;
    return (Span){at, end};
}

static bool has_same_digits(Span one, Span other)
{
    one = significant(one);
    other = significant(other);
    while (!is_empty(one) && !is_empty(other)) {
        one.at += *one.at == '.';
        other.at += *other.at == '.';
        if (*one.at++ != *other.at++) return false;
    }
    return is_empty(one) && is_empty(other);
}

/* A float holds a number if writing it gives the same digits. */
static bool holds(double value, Span number)
{
    char digits[LONGEST_FLOAT];
    char *end = value != floor(value) ? write_fraction(digits, value) : NULL;
    if (end) return has_same_digits((Span){digits, end}, number);
    char *text = PyOS_double_to_string(value, 'r', 0, 0, NULL);
    bool is_same = text && has_same_digits((Span){text, text + strlen(text)}, number);
    PyMem_Free(text);
    return is_same;
}

static PyObject *call_helper(PyObject *helpers, Py_ssize_t index, PyObject *token)
{
    PyObject *helper = PySequence_GetItem(helpers, index);
    PyObject *value = helper ? PyObject_CallOneArg(helper, token) : NULL;
    Py_XDECREF(helper);
    return value;
}

PyObject *leave_to_python(PyObject *helpers, PyObject *token)
{
    return call_helper(helpers, 0, token);
}

static bool load_decimal(PyObject *helpers)
{
    if (PyList_GET_SIZE(helpers) > 1) return true;
    PyObject *module = PyImport_ImportModule("decimal");
    PyObject *type = module ? PyObject_GetAttrString(module, "Decimal") : NULL;
    bool ok = type && PyList_Append(helpers, type) == 0;
    Py_XDECREF(type);
    Py_XDECREF(module);
    return ok;
}

/* Take over the float nearest to a number, or NULL for none. Return it, or else a Decimal. */
PyObject *keep_digits(PyObject *helpers, Span number, PyObject *nearest)
{
    if (nearest && holds(PyFloat_AS_DOUBLE(nearest), number)) return nearest;
    PyObject *token = PyErr_Occurred() ? NULL : ascii_string(number.at, number.end), *value = NULL;
    if (token && nearest && load_decimal(helpers)) value = call_helper(helpers, 1, token);
    if (token && !value) decline_error();
    if (!value && !PyErr_Occurred()) value = leave_to_python(helpers, token);
    Py_XDECREF(token);
    Py_XDECREF(nearest);
    return value;
}

PyObject *new_exact_reader(PyObject *read_exact)
{
    static PyMethodDef method = {"read_exact", exact_hook, METH_O, NULL};
    PyObject *helpers = Py_BuildValue("[O]", read_exact);
    PyObject *function = helpers ? PyCFunction_New(&method, helpers) : NULL;
    Py_XDECREF(helpers);
    return function;
}
