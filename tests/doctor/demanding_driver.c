// Needs one function of another library, in the version that it was linked against.
void *clGetExtensionFunctionAddress(const char *name);

void *(*const needed)(const char *name) = clGetExtensionFunctionAddress;
