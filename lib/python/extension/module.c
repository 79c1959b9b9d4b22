#include "python/extension/binding.h"

#include <ndcl_math.h>

static bool add_class(PyObject *module, PyType_Spec *spec, PyTypeObject **made)
{
    *made = (PyTypeObject *)PyType_FromSpec(spec);
    return *made && !PyModule_AddType(module, *made);
}

static bool populate(PyObject *module)
{
    PyMethodDef *const tables[] = {
        error_functions,    device_functions, array_functions,  view_functions,
        creation_functions, move_functions,   math_functions,   index_functions,
        sort_functions,     random_functions, dlpack_functions, NULL,
    };
    for (PyMethodDef *const *table = tables; *table; table++) {
        if (PyModule_AddFunctions(module, *table)) return false;
    }
    return add_class(module, &device_spec, &device_class) &&
           add_class(module, &array_spec, &array_class) &&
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
