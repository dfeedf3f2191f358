/* The cases of a backend, and of a plugin's own op. */
#ifndef TENON_CHECK_CASES_H
#define TENON_CHECK_CASES_H

#include "check/base/board.h"

/* Lists them as copies of `model`. */
void list_backend_cases(const check_options *options, check_board *board, const check_case *model);
/* Those of a plugin's own op for the dtypes that no backend of the plugin claims. */
void list_op_cases(const check_options *options, check_board *board, const char *op);
/* A case passes unless it leaves a cause or another outcome. */
void run_backend_case(const check_options *options, check_case *record);

#endif
