/* Scratch files. They are in the build tree, since plugins cannot load from every /tmp. */
#include "doubles.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

static char *folder;
static pid_t folder_owner;
static int real_stderr = -1;
static const char *capture_path;

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    if (getpid() == folder_owner) {
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
}

const char *scratch_folder(void) {
    if (!folder) {
        folder = realpath(mkdtemp(text_of(BUILD_DIR "/tests/core/scratch-XXXXXX")), NULL);
        folder_owner = getpid();
        EXPECT(folder != NULL && atexit(remove_folder) == 0);
    }
    return folder;
}

const char *write_file(const char *name, const void *bytes, size_t size) {
    char *path = text_of("%s/%s", scratch_folder(), name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    EXPECT(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

char *read_file(const char *path, size_t *size) {
    struct stat facts;
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL && fstat(fileno(file), &facts) == 0);
    *size = (size_t)facts.st_size;
    char *bytes = calloc(*size + 1, 1);
    EXPECT(bytes != NULL && fread(bytes, 1, *size, file) == *size && fclose(file) == 0);
    return bytes;
}

void start_capture(void) {
    capture_path = write_file("stderr", "", 0);
    real_stderr = dup(STDERR_FILENO);
    int file = open(capture_path, O_WRONLY);
    EXPECT(dup2(file, STDERR_FILENO) >= 0 && close(file) == 0);
}

const char *end_capture(void) {
    EXPECT(dup2(real_stderr, STDERR_FILENO) >= 0 && close(real_stderr) == 0);
    size_t size = 0;
    char *bytes = read_file(capture_path, &size);
    const char *text = text_of("%s", bytes);
    free(bytes);
    return text;
}

/* The mapped (0) or resident (1) bytes of this process. */
static size_t process_bytes(int column) {
    char line[128], *rest = line;
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file != NULL && fgets(line, sizeof line, file) && fclose(file) == 0);
    size_t mapped = strtoul(rest, &rest, 10), resident = strtoul(rest, NULL, 10);
    return (column ? resident : mapped) * (size_t)getpagesize();
}

size_t mapped_bytes(void) {
    return process_bytes(0);
}

size_t resident_bytes(void) {
    return process_bytes(1);
}
