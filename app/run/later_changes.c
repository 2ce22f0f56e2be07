#include "app/run/later_changes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define KEYS ".keys."

// A key of either kind: its translation and rotation, or its value and zeros.
typedef struct listed_key {
    double time, numbers[6];
    bool is_eased;
} listed_key;

typedef ARRAY(listed_key) key_list;

// One, or three in brackets.
static void read_numbers(const char *text, double *numbers)
{
    char *next = (char *)text;
    *numbers = strtod(text, NULL);
    for (int k = 0; k < 3 && (*next == '[' || *next == ','); k++)
        numbers[k] = strtod(next + 1, &next);
}

// Those whose settings begin with the first `length` characters of `path`, and then their number.
// With none, a plain value counts as one.
static bool list_keys(key_list *keys, const setting_list *all, const char *path, size_t length)
{
    for (const scene_setting *s = all->items; s < all->items + all->count; s++) {
        if (strncmp(s->key, path, length) != 0)
            continue;
        char *name;
        if (strtoul(s->key + length, &name, 10) >= keys->count &&
            !ARRAY_PUSH(keys, (listed_key){0}))
            return false;
        listed_key *key = &keys->items[keys->count - 1];
        key->is_eased |= strcmp(name, ".ease") == 0;
        if (strcmp(name, ".time") == 0)
            key->time = strtod(s->value, NULL);
        else if (strcmp(name, ".ease") != 0)
            read_numbers(s->value, key->numbers + (strcmp(name, ".rotate") == 0 ? 3 : 0));
    }
    const size_t plain = length - strlen(KEYS);
    for (const scene_setting *s = all->items; !keys->count && s < all->items + all->count; s++) {
        if (strncmp(s->key, path, plain) != 0 || s->key[plain])
            continue;
        if (!ARRAY_PUSH(keys, (listed_key){0}))
            return false;
        read_numbers(s->value, keys->items->numbers);
    }
    return true;
}

static double number_at(const key_list *keys, int which, double time)
{
    if (keys->count == 0)
        return 0;
    const listed_key *to = keys->items;
    while (to + 1 < keys->items + keys->count && to->time < time)
        to++;
    if (to == keys->items || to->time <= time)
        return to->numbers[which];
    const double t = (time - to[-1].time) / (to->time - to[-1].time);
    const double share = to->is_eased ? t * t * (3 - 2 * t) : t;
    return to[-1].numbers[which] + share * (to->numbers[which] - to[-1].numbers[which]);
}

// Between keys both are cubics, so four points of each stretch decide.
static bool agree_until(const key_list keys[2], double end)
{
    bool agree = true;
    double from = 0;
    while (agree && from < end) {
        double to = end;
        for (int side = 0; side < 2; side++)
            for (size_t k = 0; k < keys[side].count; k++)
                to = keys[side].items[k].time > from ? fmin(to, keys[side].items[k].time) : to;
        for (int k = 0; k < 4 * 6; k++) {
            const double time = k % 4 == 3 ? to : from + (to - from) * (k % 4) / 3;
            agree &= number_at(&keys[0], k / 4, time) == number_at(&keys[1], k / 4, time);
        }
        from = to;
    }
    for (int k = 0; k < 6; k++)
        agree &= number_at(&keys[0], k, 0) == number_at(&keys[1], k, 0);
    return agree;
}

static const char *value_of(const setting_list *all, const char *key, const char *otherwise)
{
    for (const scene_setting *s = all->items; s < all->items + all->count; s++)
        if (strcmp(s->key, key) == 0)
            return s->value;
    return otherwise;
}

static bool has_keys(const setting_list *all, const char *key)
{
    char first[160];
    snprintf(first, sizeof first, "%.128s" KEYS "0.value", key);
    return value_of(all, first, NULL) != NULL;
}

static bool is_later(const setting_list *then, const setting_list *now, const char *key,
                     const char *otherwise, double time)
{
    return strtod(value_of(then, key, otherwise), NULL) > time &&
           strtod(value_of(now, key, otherwise), NULL) > time;
}

// In USD a collider without keys has one transform for all time.
static bool changes_usd(const setting_list *now, const char *key, const key_list keys[2])
{
    return strstr(key, "colliders.") == key && !strstr(key, ".friction.") &&
           !keys[0].count != !keys[1].count && strstr(value_of(now, "--format", ""), "usd");
}

bool acts_only_after(const setting_list *then, const setting_list *now, const char *key,
                     double time)
{
    const char *last = strrchr(key, '.'), *keyed = strstr(key, KEYS);
    if (last && strcmp(last, ".release") == 0)
        return is_later(then, now, key, "inf", time);
    if (last && strcmp(last, ".start") == 0)
        return is_later(then, now, key, "0", time);
    if (strstr(key, "time.cuts.") == key) // each acts in the frame that ends nearest to it
        return is_later(then, now, key, "inf",
                        time + 0.5 / strtod(value_of(now, "time.fps", "0"), NULL));
    if (!keyed || isinf(time))
        return !keyed && (has_keys(then, key) || has_keys(now, key)); // and those are compared
    const size_t length = (size_t)(keyed - key) + strlen(KEYS);
    key_list keys[2] = {{0}};
    const bool agree = list_keys(&keys[0], then, key, length) &&
                       list_keys(&keys[1], now, key, length) && agree_until(keys, time) &&
                       !changes_usd(now, key, keys);
    free(keys[0].items);
    free(keys[1].items);
    return agree;
}
