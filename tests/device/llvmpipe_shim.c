// The llvmpipe of Mesa 22.3 crashes on a kernel that indexes an array in one of its arguments.
// tools/check-drivers preloads this, which has each kernel work on a private copy of its structs.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// It also misplaces 8-byte values unless a work-item's private memory ends on such a boundary. This
// never runs, but the array must be kept.
static const char padding[] = "volatile local long shim_sink; long shim_last[8];"
                              "if (get_global_id(1)) {"
                              "    shim_last[get_global_id(1)] = shim_sink;"
                              "    shim_sink = shim_last[get_global_id(2)];"
                              "}";

static void write_with_copies(FILE *out, const char *text)
{
    static const char *const structs[] = {"p", "given"};
    const int count = strstr(text, "argument_block given") ? 2 : 1;
    const char *head, *brace;
    while ((head = strstr(text, "\nKERNEL_OF(")) && (brace = strstr(head, "\n{"))) {
        fwrite(text, 1, (size_t)(head - text), out);
        for (int i = 0; i < count; i++)
            fprintf(out, "\n#define %s passed%d", structs[i], i);
        fprintf(out, "%.*s{", (int)(brace - head), head);
        for (int i = 0; i < count; i++)
            fprintf(out, "\n#undef %s\n__typeof__(passed%d) %s = passed%d;", structs[i], i,
                    structs[i], i);
        const char *body = brace + strlen("\n{");
        text = strstr(body, "\n}");
        fprintf(out, "%.*s\n%s", (int)(text - body), body, padding);
    }
    fputs(text, out);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    // RTLD_NEXT would not find a loader that came with a module, as the command's does.
    __typeof__(clCreateProgramWithSource) *create;
    *(void **)&create = dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), __func__);
    if (count != 1 || lengths) return create(context, count, strings, lengths, errcode_ret);

    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) abort();
    write_with_copies(out, strings[0]);
    fclose(out);
    cl_program program = create(context, 1, (const char **)&text, NULL, errcode_ret);
    free(text);
    return program;
}
