/* late_host LIBRARY [OTHER...]: opens the other libraries and then Tenon, prints what Tenon has
 * loaded, adds two vectors, and closes Tenon under a thread that has used it. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <tenon/tenon.h>
#include <unistd.h>

static void *library;

#define CALL(name, ...) ((__typeof__(&(name)))dlsym(library, #name))(__VA_ARGS__)

static void print_record(void *ctx, const tenon_field *fields, int32_t field_count) {
    (void)ctx;
    for (int32_t i = 0; i < field_count; i++) {
        printf("%s=%s\n", fields[i].key, fields[i].value);
    }
}

static void *add_and_close(void *failed) {
    const char *topics[] = {"plugins", "skipped", "backends", "slots"};
    for (int i = 0; i < 4; i++) {
        CALL(tenon_inspect, topics[i], print_record, NULL);
    }
    static float values[100] = {[99] = 2.5F};
    DLTensor view = {values, {kDLCPU, 0}, 1, {kDLFloat, 32, 1}, (int64_t[]){100}, NULL, 0};
    tenon_tensor *x = NULL, *sum = NULL;
    if (CALL(tenon_wrap, &view, 0, (tenon_hold){NULL, NULL}, &x) != TENON_OK ||
        CALL(tenon_add, x, x, &sum) != TENON_OK) {
        fprintf(stderr, "%s\n", CALL(tenon_last_error, ));
        return failed;
    }
    printf("sum=%g\n", ((float *)CALL(tenon_dltensor, sum)->data)[99]);
    CALL(tenon_release, sum);
    CALL(tenon_release, x);
    dlclose(library);
    return NULL;
}

int main(int count, char **arguments) {
    printf("secure=%lu\n", getauxval(AT_SECURE));
    for (int i = 2; i < count; i++) {
        if (!dlopen(arguments[i], RTLD_NOW)) {
            printf("refused=%s\n", arguments[i]);
        }
    }
    library = dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 2;
    }
    pthread_t thread;
    void *failed = NULL;
    return chdir("/") != 0 || pthread_create(&thread, NULL, add_and_close, &thread) != 0 ||
           pthread_join(thread, &failed) != 0 || failed;
}
