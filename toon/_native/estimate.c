/* The token estimate, as _estimate.py cuts and prices it. That file gives the reasons. */
#include "native.h"

/* _FOLLOWERS, with bit 0 for a. */
static const uint32_t FOLLOWERS[26] = {
    0x17EBD6E, 0x0164911, 0x11A4D95, 0x0164919, 0x1FFF97F, 0x0124931, 0x0166991, 0x01A4111,
    0x22EF87F, 0x0044010, 0x0040110, 0x11C4919, 0x014D113, 0x03C657D, 0x07EFD6F, 0x01EC991,
    0x0100000, 0x13E7D5D, 0x11CDD95, 0x11EC995, 0x00EB95F, 0x0004111, 0x0406111, 0x0088000,
    0x0048000, 0x0000010,
};

static const struct {
    uint32_t start, price;
} SCRIPTS[] = {
    {0x0080, 100},  {0x0100, 160},  {0x0180, 210},  {0x03AC, 102},  {0x03D0, 350},  {0x0410, 100},
    {0x0430, 52},   {0x0450, 290},  {0x0460, 400},  {0x0530, 212},  {0x05D0, 120},  {0x05F0, 200},
    {0x0620, 85},   {0x0653, 160},  {0x0700, 250},  {0x0800, 350},  {0x0900, 120},  {0x0980, 145},
    {0x0A00, 200},  {0x0B00, 296},  {0x0B80, 155},  {0x0C00, 200},  {0x0D00, 180},  {0x0D80, 212},
    {0x0E00, 98},   {0x0E80, 210},  {0x1100, 350},  {0x1200, 298},  {0x13A0, 350},  {0x1780, 168},
    {0x1800, 350},  {0x1EA0, 90},   {0x1F00, 350},  {0x2000, 200},  {0x2010, 110},  {0x2028, 200},
    {0x20C0, 300},  {0x2100, 200},  {0x2280, 300},  {0x2500, 200},  {0x2680, 300},  {0x2700, 200},
    {0x27C0, 300},  {0x2C00, 350},  {0x3000, 100},  {0x3100, 350},  {0x4E00, 137},  {0xA000, 350},
    {0xAC00, 123},  {0xD7B0, 350},  {0xFE00, 110},  {0xFE10, 350},  {0xFF00, 110},  {0xFF21, 210},
    {0x10000, 450}, {0x1F000, 300}, {0x1F480, 200}, {0x1F4C0, 300}, {0x1F600, 200}, {0x1F640, 300},
    {0x1FB00, 450},
};

static inline bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static inline bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static inline bool is_letter(char c) { return is_lower((char)(c | 32)); }
static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
static inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
static inline bool is_sign(char c) { return c > ' ' && c < 127 && !is_letter(c) && !is_digit(c); }
static inline int64_t beyond(int64_t size, int free) { return size > free ? size - free : 0; }

static inline bool is_json_sign(char c)
{
    return c == '"' || c == ',' || c == ':' || (c | 32) == '{' || (c | 32) == '}';
}

static inline int sign_price(char sign)
{
    if (!sign || sign == ' ' || sign == '_' || sign == '.') return 0;
    return sign == '/' || sign == '-' ? 20 : sign == '|' ? 100 : 75;
}

static inline bool is_unlike_english(const char *at, const char *end)
{
    bool found = end[-1] == 'a' || end[-1] == 'i' || end[-1] == 'o' || end[-1] == 'u';
    for (; at < end; at++) found |= *at == 'j' || *at == 'k' || *at == 'z';
    return found;
}

/* Each of the next functions takes one piece off the front of `text`, and returns its price. */

static inline int64_t word_price(Span *text, char sign)
{
    const char *start = text->at, *at = start + 1, *end = text->end;
    bool in_capitals = is_upper(*start) && at < end && is_upper(*at);
    int64_t rare = 0;
    for (; at < end; at++) {
        if (in_capitals ? !is_upper(*at) || (at + 1 < end && is_lower(at[1])) : !is_lower(*at))
            break;
        rare += ~FOLLOWERS[(at[-1] | 32) - 'a'] >> ((*at | 32) - 'a') & 1;
    }
    text->at = at;
    int64_t size = at - start, price = 100 + sign_price(sign) + 27 * beyond(size, 12);
    if (is_upper(*start) && !in_capitals)
        return price + 65 * rare + (sign && strchr(" ,|-/", sign) ? 14 : 3) * beyond(size, 3);
    price += (size > 2 ? 60 : 20) * rare;
    if (sign == ' ') return price + (is_unlike_english(start, at) ? 35 * beyond(size, 3) : 0);
    return price + (in_capitals ? 22 * beyond(size, 2) : 5 * beyond(size, 4));
}

static inline int64_t signs_price(Span *text)
{
    const char *start = text->at, *at = start + 1;
    int64_t changes = 0, bars = 0;
    bool is_json = is_json_sign(*start);
    for (; at < text->end && is_sign(*at); at++) {
        changes += *at != at[-1];
        bars += (*at == '|') != (at[-1] == '|');
        is_json &= is_json_sign(*at);
    }
    int64_t size = at - start;
    for (int ends = 0; ends < 4 && at < text->end && is_line_end(*at); ends++) at++;
    text->at = at;
    if (!changes) return 100 + (size > 2 && strchr("#%*+-./=_~", *start) ? 4 : 39) * beyond(size, 2);
    if (is_json) return 100 + 19 * beyond(size, 3) + 60 * beyond(size, 5);
    return 100 + 36 * (changes - 1) + 24 * (size - 1 - changes) + 42 * bars;
}

static inline int64_t digits_price(Span *text)
{
    const char *start = text->at;
    while (!is_empty(*text) && is_digit(*text->at)) text->at++;
    return 100 * (int64_t)((text->at - start + 2) / 3);
}

static int64_t character_price(Span *text)
{
    uint8_t first = (uint8_t)*text->at++;
    uint32_t code = first & (first >= 0xF0 ? 7 : first >= 0xE0 ? 15 : 31);
    for (; !is_empty(*text) && (*text->at & 0xC0) == 0x80; text->at++)
        code = code << 6 | (*text->at & 63);
    size_t low = 0, high = sizeof SCRIPTS / sizeof *SCRIPTS;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (code < SCRIPTS[middle].start) high = middle;
        else low = middle;
    }
    return SCRIPTS[low].price;
}

/* White space up to its last line end; or blanks, less the last; or any one character. */
static inline int64_t space_price(Span *text)
{
    const char *start = text->at, *at = start, *stop = NULL;
    for (; at < text->end && (is_blank(*at) || is_line_end(*at)); at++)
        if (is_line_end(*at)) stop = at + 1;
    if (!stop) stop = at - start < 2 ? start + 1 : at < text->end ? at - 1 : at;
    text->at = stop;
    if (stop - start == 1) return 100;
    int64_t parts = 0;
    for (at = start; at < stop; at++) {
        if (*at == '\r') parts += at + 1 < stop && at[1] == '\n' ? 28 : 128;
        else parts += *at == ' ' ? 1 : *at == '\n' ? 4 : 8;
        if (at > start && is_blank(*at) && *at != at[-1]) parts += 64;
    }
    return 100 * ((parts + 127) / 128);
}

int64_t price_text(Span text)
{
    int64_t price = 0;
    while (!is_empty(text)) {
        char c = *text.at, next = text.at + 1 < text.end ? text.at[1] : 0;
        if (is_digit(c)) {
            price += digits_price(&text);
        } else if (is_letter(c)) {
            price += word_price(&text, 0);
        } else if (c & 0x80) {
            price += character_price(&text);
        } else if (is_letter(next) && (is_blank(c) || is_sign(c))) {
            text.at++;
            price += word_price(&text, c);
        } else if (is_sign(c) || (c == ' ' && is_sign(next))) {
            text.at += c == ' ';
            price += signs_price(&text);
        } else if (c == ' ' && next & 0x80) {
            text.at++;
            price += character_price(&text);
        } else {
            price += space_price(&text);
        }
    }
    return price;
}
