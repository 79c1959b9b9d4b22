#include "python/extension/binding.h"

#include <ndcl_math.h>

static bool add_class(PyObject *module, PyType_Spec *spec, PyTypeObject *base, PyTypeObject **made)
{
    *made = (PyTypeObject *)PyType_FromSpecWithBases(spec, (PyObject *)base);
    return *made && !PyModule_AddType(module, *made);
}

static bool populate(PyObject *module)
{
    PyMethodDef *const tables[] = {
        error_functions,  device_functions,   array_functions,
        view_functions,   creation_functions, move_functions,
        math_functions,   index_functions,    sort_functions,
        random_functions, dlpack_functions,   stream_functions,
        scope_functions,  operator_functions, count_functions,
        kernel_functions, cache_functions,    NULL,
    };
    for (PyMethodDef *const *table = tables; *table; table++) {
        if (PyModule_AddFunctions(module, *table)) return false;
    }
    PyTypeObject *operators_class;
    return add_class(module, &device_spec, NULL, &device_class) &&
           add_class(module, &stream_spec, NULL, &stream_class) &&
           add_class(module, &operators_spec, NULL, &operators_class) &&
           add_class(module, &array_spec, operators_class, &array_class) &&
           !PyModule_AddStringConstant(module, "version", ndcl_version()) &&
           !PyModule_AddIntConstant(module, "MAX_RANK", NDCL_MAX_RANK) &&
           !PyModule_AddIntConstant(module, "FIRST_FUNCTION", NDCL_ADD) &&
           !PyModule_AddIntConstant(module, "FIRST_REDUCTION", NDCL_SUM);
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "ndcl._core", .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (module && !populate(module)) Py_CLEAR(module);
    return module;
}
