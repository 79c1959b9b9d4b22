// The log that NDCL_LOG asks for, on standard error or through the application's callback.
#pragma once

#include <ndcl.h>

typedef struct {
    int level;                   // The ndcl_log_level in force.
    ndcl_log_callback *callback; // Null for standard error.
    void *context;
} logger;

__attribute__((format(PRINTF_STYLE, 3, 4))) void write_log(logger log, ndcl_log_level level,
                                                           const char *format, ...);

// Below the logger's level, the other arguments are not evaluated.
#define LOG_AT(log, least, ...)                                                                    \
    ((log).level >= (least) ? write_log(log, least, __VA_ARGS__) : (void)0)
#define LOG_INFO(log, ...) LOG_AT(log, NDCL_LOG_INFO, __VA_ARGS__)
#define LOG_DEBUG(log, ...) LOG_AT(log, NDCL_LOG_DEBUG, __VA_ARGS__)
