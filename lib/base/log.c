#include "base/log.h"

#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

void write_log(logger log, ndcl_log_level level, const char *format, ...)
{
    char line[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (log.callback)
        log.callback(level, line, log.context);
    else // In one call, so that the lines of several threads and processes do not mix.
        fprintf(stderr, "ndcl: %s\n", line);
}
