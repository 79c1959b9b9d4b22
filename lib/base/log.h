// The log that NDCL_LOG asks for, on standard error.
#ifndef NDCL_BASE_LOG_H
#define NDCL_BASE_LOG_H

#include <ndcl.h>

__attribute__((format(printf, 1, 2))) void write_log(const char *format, ...);

// `level` is the ndcl_log_level in force. Below it, the other arguments are not evaluated.
#define LOG_INFO(level, ...) ((level) >= NDCL_LOG_INFO ? write_log(__VA_ARGS__) : (void)0)
#define LOG_DEBUG(level, ...) ((level) >= NDCL_LOG_DEBUG ? write_log(__VA_ARGS__) : (void)0)

#endif
