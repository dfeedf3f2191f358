/* A host of the example extension. `host EXTENSION rounds` prints the bytes that 10,000 connections
 * leave behind, and `host EXTENSION limits` how a search ends under each of many heap limits. */
#include <malloc.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "%s\n", what);
        exit(1);
    }
}

static sqlite3 *open_with(const char *extension) {
    sqlite3 *db;
    char *error = NULL;
    require(sqlite3_open(":memory:", &db) == SQLITE_OK, "open");
    sqlite3_enable_load_extension(db, 1);
    int status = sqlite3_load_extension(db, extension, NULL, &error);
    require(status == SQLITE_OK, error);
    return db;
}

static int check_answer(void *start, int count, char **values, char **names) {
    (void)count, (void)names;
    require(strncmp(values[0], start, strlen(start)) == 0, values[0]);
    return 0;
}

static long long heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (long long)heap.uordblks + (long long)heap.hblkhd;
}

static void count_what_rounds_leave(const char *extension) {
    enum { WARM_UP = 100, ROUNDS = 10000 };
    long long before = 0;
    for (int round = -WARM_UP; round < ROUNDS; round++) {
        before = round == 0 ? heap_bytes() : before;
        sqlite3 *db = open_with(extension);
        int status = sqlite3_exec(db, "SELECT nearest(7, x'00004040', x'0000803f', 1)",
                                  check_answer, "[{\"id\":7,\"distance\":2}]", NULL);
        require(status == SQLITE_OK, sqlite3_errmsg(db));
        require(sqlite3_close(db) == SQLITE_OK && sqlite3_memory_used() == 0, "SQLite's heap");
    }
    printf("%lld\n", heap_bytes() - before);
}

/* A batch of these vectors takes 256 KiB. */
static void try_limits(const char *extension) {
    const char *search =
        "WITH RECURSIVE ids(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids "
        "LIMIT 70) SELECT nearest(id, zeroblob(4096), zeroblob(4096), 70) FROM ids";
    sqlite3 *db = open_with(extension);
    require(sqlite3_exec(db, search, NULL, NULL, NULL) == SQLITE_OK, sqlite3_errmsg(db));
    sqlite3_int64 resting = sqlite3_memory_used();
    for (sqlite3_int64 room = 0; room < 400000; room += 300) {
        sqlite3_hard_heap_limit64(resting + room);
        sqlite3_memory_highwater(1);
        int status = sqlite3_exec(db, search, check_answer, "[{\"id\":1,\"distance\":0},", NULL);
        /* SQLite itself lets each of its blocks be rounded up past the limit. */
        require(sqlite3_memory_highwater(0) <= resting + room + 16, "the limit was passed");
        sqlite3_hard_heap_limit64(0);
        printf("%lld %s\n", room, sqlite3_errstr(status));
    }
    require(sqlite3_close(db) == SQLITE_OK && sqlite3_memory_used() == 0, "SQLite's heap");
}

int main(int count, char **arguments) {
    require(count == 3, "usage: host EXTENSION rounds|limits");
    (strcmp(arguments[2], "rounds") == 0 ? count_what_rounds_leave : try_limits)(arguments[1]);
    return 0;
}
