/* What each foreign type offers, learned once. */
#ifndef TENON_PYTHON_TYPES_H
#define TENON_PYTHON_TYPES_H

#include "plain/plain.h"

typedef enum {
    FAMILY_OTHER,
    FAMILY_NUMPY_ARRAY, /* numpy.ndarray itself */
    FAMILY_NUMPY_SCALAR,
    FAMILY_ANNOTATED, /* an instance may have a mask or a unit */
    FAMILY_IMMUTABLE, /* whether its capsules can say so or not */
    FAMILY_PYTORCH,
    FAMILY_PYTORCH_WRAPPER, /* with a __torch_dispatch__, which gives its values */
} type_family;

/* PyTorch's table hands over tensors whose values are not those in their memory, and ones that
 * autograd is tracking. Any type with a table and with these attributes is asked about them. */
typedef enum { REQUIRES_GRAD, IS_NEG, IS_CONJ, HAZARD_COUNT } hazard;

/* How to ask about one hazard. Asking is most of a small op's time, so where the attribute is
 * written in C its function is called directly. */
typedef struct {
    const char *attribute; /* NULL if the type has none */
    PyCFunction method;    /* of no arguments; or NULL */
    getter get;            /* or NULL */
    void *closure;
} question;

/* Python gives each state of each type a version tag of its own, so an entry never outlives a
 * change to its type, and is never taken for a later type at the same address. */
typedef struct {
    unsigned int version_tag;
    type_family family;
    bool has_method; /* __dlpack__ */
    const DLPackExchangeAPI *table;
    question questions[HAZARD_COUNT];
} type_facts;

/* Without a GIL, each thread has a cache of its own. */
#ifdef Py_GIL_DISABLED
#define GUARDED_BY_GIL _Thread_local
#else
#define GUARDED_BY_GIL
#endif

enum { CACHED_TYPES = 32 };
extern GUARDED_BY_GIL type_facts known_types[CACHED_TYPES];

const type_facts *learn_type(PyTypeObject *type);

/* Valid until Python code runs, or the GIL is released. */
static inline const type_facts *facts_of(PyObject *object) {
    unsigned int tag = Py_TYPE(object)->tp_version_tag;
    const type_facts *entry = &known_types[tag % CACHED_TYPES];
    return entry->version_tag == tag && tag != 0 ? entry : learn_type(Py_TYPE(object));
}

static inline bool is_pytorch(PyObject *object) {
    return facts_of(object)->family == FAMILY_PYTORCH;
}

bool type_has(PyTypeObject *type, const char *name);

#endif
