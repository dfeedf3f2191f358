/* Plugins whose tables the test writes: copies of one file that asks the test what it is. */
#include "doubles.h"
#include "plugins/scripted.h"

#include <dlfcn.h>

enum { MAX_SCRIPTS = 256 };

static struct {
    const char *path;
    const tenon_plugin_def *def;
} scripts[MAX_SCRIPTS];
static int script_count;

void (*on_plugin_constructor)(const char *path);

const char *write_plugin(const char *name, const tenon_plugin_def *def) {
    size_t size = 0;
    char *bytes = read_file(SCRIPTED_PATH, &size);
    EXPECT(script_count < MAX_SCRIPTS);
    scripts[script_count].path = write_file(name, bytes, size);
    scripts[script_count].def = def;
    free(bytes);
    return scripts[script_count++].path;
}

const tenon_plugin_def *scripted_table(const char *path) {
    char resolved[4096];
    EXPECT(realpath(path, resolved) != NULL);
    for (int i = 0; i < script_count; i++) {
        if (strcmp(scripts[i].path, resolved) == 0) {
            return scripts[i].def;
        }
    }
    return NULL;
}

void scripted_constructor(const char *path) {
    if (on_plugin_constructor) {
        on_plugin_constructor(path);
    }
}

const testdev_control *load_testdev(void) {
    ASSERT_OK(tenon_load_plugin(TESTDEV_PATH));
    void *library = dlopen(TESTDEV_PATH, RTLD_NOW | RTLD_NOLOAD);
    EXPECT(library != NULL);
    const tenon_plugin_def *(*entry)(void) = NULL;
    *(void **)&entry = dlsym(library, "tenon_plugin");
    EXPECT(entry != NULL);
    return (const testdev_control *)entry();
}

void expect_testdev_empty(const testdev_control *device) {
    int32_t count = 0;
    ASSERT_OK(tenon_device_count(kDLExtDev, &count));
    /* Twice: a release that the first round runs may queue the freeing of a block. */
    for (int32_t i = 0; i < 2 * count; i++) {
        ASSERT_OK(tenon_synchronize(TESTDEV(i % count)));
    }
    testdev_census census = device->census();
    EXPECT_EQ(census.jobs, 0);
    EXPECT_EQ(census.blocks, 0);
    EXPECT_EQ(census.streams, 0);
    EXPECT_EQ(census.events, 0);
}
