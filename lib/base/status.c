#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local saved_message message;

void set_message(const char *format, ...)
{
    char draft[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    memcpy(message.text, draft, strlen(draft) + 1);
}

saved_message save_message(void)
{
    return message;
}

void restore_message(const saved_message *saved)
{
    message = *saved;
}

const char *ndcl_last_error(void)
{
    return message.text;
}
