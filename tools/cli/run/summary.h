/* What `tenon run` and `tenon eval` print when there is no output file. */
#ifndef TENON_CLI_SUMMARY_H
#define TENON_CLI_SUMMARY_H

#include <tenon/status.h>

/* Prints the dtype, the shape and the values, or for a large tensor those at its corners. Returns
 * an exit status. */
int summary_print(const tenon_tensor *tensor);

#endif
