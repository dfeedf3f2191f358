/* Noticing that an input file changes while it is in use. A mapped file shows its new bytes at
 * once, under the dtype and the shape of the old header. */
#ifndef TENON_CLI_NPY_WATCH_H
#define TENON_CLI_NPY_WATCH_H

/* These two report their failure, and return an exit status. */

/* Notes the state of an open file, before any of it is read. `path` is "-" for standard input, and
 * must last until watch_end(). */
int watch_file(int fd, const char *path);

/* Fails if a watched file has been written to. It does not allocate. */
int watch_check(void);

void watch_end(void);

#endif
