// The one part of base/os.h that is the same on every system.
#include "base/os.h"

#include <stdarg.h>

file_path os_path(const char *format, ...)
{
    file_path path;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= (int)sizeof path.text) path.text[0] = '\0';
    return path;
}
