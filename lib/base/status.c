#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[MESSAGE_CAPACITY];

void set_message(const char *format, ...)
{
    char draft[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    memcpy(message, draft, strlen(draft) + 1);
}

saved_message save_message(void)
{
    saved_message saved;
    memcpy(saved.text, message, sizeof message);
    return saved;
}

void restore_message(const saved_message *saved)
{
    memcpy(message, saved->text, sizeof message);
}

const char *ndcl_last_error(void)
{
    return message;
}
