#include "registry/names.h"

enum { FEWEST_BUCKETS = 512 };

static struct entry *first_buckets[FEWEST_BUCKETS];
static struct entry **buckets = first_buckets;
static size_t bucket_count = FEWEST_BUCKETS;
static size_t name_count;

bool entry_is_named(const struct entry *entry, enum entry_kind kind, struct word name) {
    return entry->kind == kind && word_is(name, entry->name) &&
           (kind != SKIPPED || memcmp(name.start, entry->name, name.length) == 0);
}

/* FNV-1a, blind to the bit that tells a letter's case. */
static struct entry **bucket_of(struct word name) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < name.length; i++) {
        hash = (hash ^ ((unsigned char)name.start[i] | ('a' ^ 'A'))) * 16777619U;
    }
    return &buckets[(hash ^ hash >> 16) % bucket_count];
}

struct entry *names_find(enum entry_kind kind, struct word name) {
    struct entry *entry = *bucket_of(name);
    while (entry && !entry_is_named(entry, kind, name)) {
        entry = entry->next_in_bucket;
    }
    return entry;
}

static void put(struct entry *entry) {
    struct entry **bucket = bucket_of(word_of(entry->name));
    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

/* Without the memory for it the table is only slower. */
static void resize(size_t count) {
    struct entry **old = buckets;
    size_t old_count = bucket_count;
    struct entry **fresh =
        count == FEWEST_BUCKETS ? first_buckets : calloc(count, sizeof(struct entry *));
    if (!fresh) {
        return;
    }
    buckets = fresh;
    bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        while (old[i]) {
            struct entry *entry = old[i];
            old[i] = entry->next_in_bucket;
            put(entry);
        }
    }
    if (old != first_buckets) {
        free(old);
    }
}

void names_add(struct entry *entry) {
    put(entry);
    if (++name_count > bucket_count) {
        resize(2 * bucket_count);
    }
}

void names_remove(const struct entry *entry) {
    struct entry **link = bucket_of(word_of(entry->name));
    while (*link != entry) {
        link = &(*link)->next_in_bucket;
    }
    *link = entry->next_in_bucket;
    if (--name_count < bucket_count / 8 && bucket_count > FEWEST_BUCKETS) {
        resize(bucket_count / 2);
    }
}
