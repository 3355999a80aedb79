/* Dates and times in ISO 8601, as isoformat spells them. */
#include "direct.h"
#include <datetime.h>

/* Write two digits and the mark that follows them. */
static inline char *put_two(char *to, int number, char mark)
{
    memcpy(to, DIGIT_PAIRS + 2 * number, 2);
    to[2] = mark;
    return to + 3;
}

static inline char *put_date(char *to, int year, int month, int day)
{
    to = put_two(put_two(to, year / 100, 0) - 1, year % 100, '-');
    return put_two(put_two(to, month, '-'), day, 'T') - 1;
}

static inline char *put_clock(char *to, int hour, int minute, int second, int micro)
{
    to = put_two(put_two(put_two(to, hour, ':'), minute, ':'), second, '.');
    if (!micro) return to - 1;
    to = put_two(put_two(to, micro / 10000, 0) - 1, micro / 100 % 100, 0) - 1;
    return put_two(to, micro % 100, 0) - 1;
}

static char *put_offset(char *to, int seconds)
{
    *to = seconds < 0 ? '-' : '+';
    seconds = abs(seconds);
    to = put_clock(to + 1, seconds / 3600, seconds / 60 % 60, seconds % 60, 0);
    return seconds % 60 ? to : to - 3;
}

static char *put_zone(Kinds *kinds, PyObject *method, PyObject *value, PyObject *zone, char *to)
{
    if (zone == Py_None) return to;
    if (zone == kinds->zone) return put_offset(to, kinds->offset);
    Py_INCREF(value);
    PyObject *delta = PyObject_CallMethodNoArgs(value, method); /* None, or less than a day. */
    if (delta && delta != Py_None && !PyDateTime_DELTA_GET_MICROSECONDS(delta)) {
        int days = PyDateTime_DELTA_GET_DAYS(delta);
        int seconds = days * 86400 + PyDateTime_DELTA_GET_SECONDS(delta);
        to = put_offset(to, seconds);
        if (!strcmp(Py_TYPE(zone)->tp_name, "datetime.timezone")) {
            kinds->offset = seconds;
            Py_XSETREF(kinds->zone, Py_NewRef(zone));
        }
    } else if (delta != Py_None) {
        decline_error();
        to = NULL;
    }
    Py_XDECREF(delta);
    Py_DECREF(value);
    return to;
}

char *spell_time(Kinds *kinds, const Kind *kind, PyObject *value, char *to)
{
    (void)PyDateTimeAPI; /* The macros here read the objects, and need no import. */
    if (kind->form == TIME) {
        to = put_clock(to, PyDateTime_TIME_GET_HOUR(value), PyDateTime_TIME_GET_MINUTE(value),
                       PyDateTime_TIME_GET_SECOND(value), PyDateTime_TIME_GET_MICROSECOND(value));
        return put_zone(kinds, kind->detail, value, PyDateTime_TIME_GET_TZINFO(value), to);
    }
    to = put_date(to, PyDateTime_GET_YEAR(value), PyDateTime_GET_MONTH(value),
                  PyDateTime_GET_DAY(value));
    if (kind->form == DATE) return to;
    to = put_clock(to + 1, PyDateTime_DATE_GET_HOUR(value), PyDateTime_DATE_GET_MINUTE(value),
                   PyDateTime_DATE_GET_SECOND(value), PyDateTime_DATE_GET_MICROSECOND(value));
    return put_zone(kinds, kind->detail, value, PyDateTime_DATE_GET_TZINFO(value), to);
}

/* Write the date that is some days after 0000-03-01. From March on, a leap day comes last. */
static char *put_days(char *to, int days)
{
    int century = (4 * days + 3) / 146097, in_century = (4 * days + 3) % 146097 / 4;
    int year = (4 * in_century + 3) / 1461, in_year = (4 * in_century + 3) % 1461 / 4;
    int month = (5 * in_year + 2) / 153, day = (5 * in_year + 2) % 153 / 5 + 1;
    return put_date(to, 100 * century + year + (month >= 10), (month + 2) % 12 + 1, day);
}

static PyObject *iso_time(PyObject *tick, int64_t per_second, bool is_utc)
{
    if (!PyLong_CheckExact(tick)) return tick == Py_None ? Py_NewRef(tick) : NULL;
    int overflow;
    int64_t ticks = PyLong_AsLongLongAndOverflow(tick, &overflow);
    if (overflow) return NULL;
    if (ticks == INT64_MIN) return Py_NewRef(Py_None);
    int64_t seconds = ticks / per_second, rest = ticks % per_second;
    if (rest < 0) seconds--, rest += per_second;
    if (seconds < -62135596800 || seconds > 253402300799) return NULL; /* Years 1 to 9999. */
    seconds += (int64_t)719468 * 86400;
    int clock = (int)(seconds % 86400), nano = (int)(rest * (1000000000 / per_second));
    char text[LONGEST_TEXT], *to = put_days(text, (int)(seconds / 86400)) + 1;
    to = put_clock(to, clock / 3600, clock / 60 % 60, clock % 60, nano % 1000 ? 0 : nano / 1000);
    if (nano % 1000) {
        char *point = to;
        to = write_digits(point, (uint64_t)nano + 1000000000);
        *point = '.';
    }
    return ascii_string(text, is_utc ? put_offset(to, 0) : to);
}

PyObject *iso_times(PyObject *ticks, int64_t per_second, bool is_utc)
{
    PyObject *texts = PySequence_List(ticks), *tick;
    for (Py_ssize_t at = 0; texts && next_item(texts, &at, &tick);) {
        PyObject *text = iso_time(tick, per_second, is_utc);
        if (!text || PyList_SetItem(texts, at - 1, text) < 0) Py_CLEAR(texts);
    }
    return texts;
}
