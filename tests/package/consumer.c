// An application, in the part of C that is also C++.
#include <ndcl.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
// The library has functions of these names too.
int create_stream = 1, set_message = 2, element_count = 3;
#ifdef __cplusplus
}
#endif

int main(void)
{
    int values[] = {create_stream, set_message, element_count};
    const ndcl_array host = ndcl_host(values, NDCL_I32, NDCL_SHAPE(3));
    static ndcl_array array;

    ndcl_device *device = NULL;
    ndcl_status status = ndcl_open(NULL, &device);
    ndcl_stream *stream = ndcl_default_stream(device);
    if (!status) status = ndcl_upload(stream, ndcl_new(&array), host);
    if (!status) status = ndcl_reverse(stream, array, NDCL_AXES(0));
    if (!status) status = ndcl_download(stream, host, array);
    ndcl_close(device);
    printf("%d %d %d%s\n", values[0], values[1], values[2], status ? ndcl_last_error() : "");
    return (int)status;
}
