/* Turning the words of a command line into an op's inputs. */
#ifndef TENON_CLI_OPERANDS_H
#define TENON_CLI_OPERANDS_H

#include "run/job.h"

/* Fills `inputs`, which starts as NULLs and which the caller releases, after a failure too. Reports
 * that failure, and returns an exit status. */
int operands_load(const cli_job *job, tenon_tensor **inputs);

#endif
