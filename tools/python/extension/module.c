/* The module tenon._core, which puts the other files together. */
#include "call.h"
#include "foreign.h"

struct interned_names interned;

static int intern_names(void) {
    bool is_done =
        (interned.out = PyUnicode_InternFromString("out")) != NULL &&
        (interned.dlpack = PyUnicode_InternFromString("__dlpack__")) != NULL &&
        (interned.dlpack_device = PyUnicode_InternFromString("__dlpack_device__")) != NULL &&
        (interned.max_version = PyUnicode_InternFromString("max_version")) != NULL &&
        (interned.stream = PyUnicode_InternFromString("stream")) != NULL;
    return is_done ? 0 : -1;
}

static int fill_module(PyObject *module) {
    PyMethodDef *tables[] = {creation_functions, eval_functions, op_functions, runtime_functions,
                             slot_functions};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
        if (PyModule_AddFunctions(module, tables[i]) < 0) {
            return -1;
        }
    }
    if (intern_names() < 0 || find_operators() < 0 || PyModule_AddType(module, &tensor_type) < 0 ||
        publish_exchange_table() < 0 || add_op_functions(module) < 0) {
        return -1;
    }
    return PyModule_AddStringConstant(module, "__version__", tenon_version());
}

/* The core has one state for the process, and so has this module. */
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tenon._core",
                                 .m_doc = "The compiled part of the tenon package.", .m_size = -1};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module != NULL && fill_module(module) < 0) {
        Py_CLEAR(module);
    }
    return module;
}
