/* The command's input files. They are mapped, so trust what comes of them only after
 * inputs_check().
 */
#ifndef TENON_CLI_INPUTS_H
#define TENON_CLI_INPUTS_H

#include <tenon/status.h>

/* These two report their failure, and return an exit status. */

/* Reads FILE or FILE:MEMBER, or for "-" the next array on standard input, and puts it on `device`.
 */
int inputs_read(const char *word, DLDevice device, tenon_tensor **out);

/* Fails if an input has been written to. */
int inputs_check(void);

void inputs_end(void);

#endif
