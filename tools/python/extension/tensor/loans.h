/* Every export of a tenon.Tensor's memory is a loan. */
#ifndef TENON_PYTHON_LOANS_H
#define TENON_PYTHON_LOANS_H

#include "tensor.h"

void *open_loan(PyObject *tensor);
/* Needs no GIL. */
void close_loan(void *opened);
/* A handle to export, which is a loan for as long as it lives. */
tenon_tensor *lend(PyObject *tensor, uint64_t flags);
/* A reference to the lent tensor in whose memory `view` lies; or NULL, with no exception. */
tenon_tensor *find_lender(const DLTensor *view);

#endif
